/** Internal. The client's event loop, and the hand-offs between it and the application's threads. */
@NullMarked
package io.sluice.client.internal.loop;

import org.jspecify.annotations.NullMarked;
