/** The client's one event loop, and the ways onto it and back to a caller. Internal. */
@NullMarked
package io.sluice.client.internal.loop;

import org.jspecify.annotations.NullMarked;
