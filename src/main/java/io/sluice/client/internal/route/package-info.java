/** Finds, caches and creates topics' routes. All of it belongs to the client's event loop. Internal. */
@NullMarked
package io.sluice.client.internal.route;

import org.jspecify.annotations.NullMarked;
