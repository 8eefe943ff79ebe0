/**
 * The consumer. A {@code Member} has a {@code BrokerFeed} for each of its topic's brokers, and that has a
 * {@code Session} for each time that it subscribes. These belong to the client's event loop, and fill an {@code Inbox}.
 * The application's side empties it, on its own thread, and the two meet in each queue's {@code Progress}. Internal.
 */
@NullMarked
package io.sluice.client.internal.consume;

import org.jspecify.annotations.NullMarked;
