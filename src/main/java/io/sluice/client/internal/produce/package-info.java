/**
 * The producer. A send passes from the {@code Dispatcher} through the {@code Backlog} to its {@code TopicSender}, which
 * puts it in a queue's {@code Lane}; a broker's {@code Pipeline} takes batches from lanes whenever it has room for a
 * request. All of it belongs to the client's event loop, unless a method says otherwise. Internal.
 */
@NullMarked
package io.sluice.client.internal.produce;

import org.jspecify.annotations.NullMarked;
