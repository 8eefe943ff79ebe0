package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Filter;
import io.sluice.model.StartAt;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/**
 * Joins a group for one topic on one broker, which then grants queues and streams their messages. The subscription
 * lasts until {@link Unsubscribe} or {@link Ended}, or until the connection closes or falls silent.
 *
 * @param subscription chosen by the client; not in use on this connection
 * @param member the same on every broker, and unique in the group
 * @param name the same after a restart; a broadcast group keeps the member's offsets under it
 * @param broadcast the mode of the group, if this creates it; so is {@code shared}
 * @param creditBytes the first {@link Credit}
 * @param startedMsAgo how far back {@link StartAt#LATEST} lies, if the application had to wait for this broker
 * @param handlerWaitMs how long the member waits for its handlers before it releases a revoked queue
 */
public record Subscribe(
        int subscription,
        String group,
        String member,
        String name,
        boolean broadcast,
        boolean shared,
        long topicId,
        Filter filter,
        StartAt start,
        int creditBytes,
        long startedMsAgo,
        long handlerWaitMs)
        implements Body {

    /** A broker closes a connection with subscriptions when it has read nothing from it for this long. */
    public static final long MAX_SILENCE_MS = 8_000;

    /** The most subscriptions on one connection. */
    public static final int MAX_PER_CONNECTION = 10_000;

    public static Subscribe read(ByteBuf in) {
        return new Subscribe(
                in.readInt(),
                Bytes.readText(in),
                Bytes.readText(in),
                Bytes.readText(in),
                in.readBoolean(),
                in.readBoolean(),
                in.readLong(),
                Filter.parse(Bytes.readText(in)),
                new StartAt(in.readLong()),
                in.readInt(),
                in.isReadable() ? Bytes.readVarlong(in) : 0,
                in.isReadable() ? Bytes.readVarlong(in) : 0);
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription);
        Bytes.writeText(out, group);
        Bytes.writeText(out, member);
        Bytes.writeText(out, name);
        out.writeBoolean(broadcast).writeBoolean(shared).writeLong(topicId);
        Bytes.writeText(out, filter.toString());
        Bytes.writeVarlong(out.writeLong(start.timeMs()).writeInt(creditBytes), startedMsAgo);
        Bytes.writeVarlong(out, handlerWaitMs);
    }
}
