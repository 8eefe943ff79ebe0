/** Builds the broker's API for an event loop and for each of its clients. */
@NullMarked
package io.sluice.broker.session;

import org.jspecify.annotations.NullMarked;
