package io.sluice.broker.api;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import java.net.InetSocketAddress;

/**
 * One message and its place, as in {@link QueuedBatch}.
 *
 * @param body valid only during the call that gives it
 * @param compression that the body has
 */
public record QueuedMessage(
        int queue,
        long offset,
        long position,
        long storeTimeMs,
        InetSocketAddress sender,
        long transactionId,
        Attributes attributes,
        ByteBuf body,
        Compression compression) {
    /** As it appears in a view of its queue. */
    public QueuedMessage at(int shownQueue, long shownOffset) {
        return new QueuedMessage(
                shownQueue, shownOffset, position, storeTimeMs, sender, transactionId, attributes, body, compression);
    }

    public QueuedMessage with(Attributes changed) {
        return new QueuedMessage(
                queue, offset, position, storeTimeMs, sender, transactionId, changed, body, compression);
    }

    public QueuedMessage withBody(ByteBuf copy) {
        return new QueuedMessage(
                queue, offset, position, storeTimeMs, sender, transactionId, attributes, copy, compression);
    }
}
