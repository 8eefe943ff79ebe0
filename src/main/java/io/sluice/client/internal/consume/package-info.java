/**
 * Internal. The consumer. A {@code ConsumerMember} has a {@code BrokerFeed} for each of its topic's brokers, and that
 * has a {@code SubscriptionSession} for each time that it subscribes. These belong to the client's event loop, and fill
 * an {@code Inbox}. The application's thread empties it, and both sides update each queue's {@code QueueProgress}.
 */
@NullMarked
package io.sluice.client.internal.consume;

import org.jspecify.annotations.NullMarked;
