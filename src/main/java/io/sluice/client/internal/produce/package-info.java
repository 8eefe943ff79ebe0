/**
 * Internal. The idempotent producer. A send passes from the {@code Dispatcher} through the {@code Backlog} to its
 * {@code TopicSender}, which puts it in a {@code QueueAccumulator}. A broker's {@code Pipeline} takes batches from the
 * accumulators whenever it may send a request. All of it belongs to the client's event loop, unless a method says
 * otherwise.
 */
@NullMarked
package io.sluice.client.internal.produce;

import org.jspecify.annotations.NullMarked;
