/** Connections that match answers to requests. All of it belongs to the client's event loop. Internal. */
@NullMarked
package io.sluice.client.internal.net;

import org.jspecify.annotations.NullMarked;
