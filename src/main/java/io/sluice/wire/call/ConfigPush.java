package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The operators' settings for a subscription. It comes before the first {@link QueueGrant}, and again at each change.
 *
 * @param broadcast whether it is a broadcast group, which has no retry queue, and members retry by themselves
 * @param shared whether it is a shared group, whose members are granted no queues, and {@link ReceiveCall} their
 *     messages
 */
public record ConfigPush(
        int subscription,
        long version,
        boolean broadcast,
        boolean shared,
        SubscriptionSettings settings,
        List<Integer> pausedQueues)
        implements Body {

    public static ConfigPush read(ByteBuf in) {
        ConfigPush known = new ConfigPush(
                in.readInt(),
                in.readLong(),
                in.readBoolean(),
                in.readBoolean(),
                new SubscriptionSettings(
                        optional(in, Bytes::readText),
                        optional(in, Bytes::readCount),
                        optional(in, Bytes::readVarlong),
                        optional(in, Bytes::readVarlong),
                        optional(in, Bytes::readCount),
                        optional(in, Bytes::readCount),
                        optional(in, Bytes::readCount),
                        optional(in, Bytes::readVarlong),
                        optional(in, Bytes::readVarlong),
                        optional(in, Bytes::readVarlong),
                        optional(in, from -> SubscriptionSettings.Order.valueOf(Bytes.readText(from))),
                        optional(in, ByteBuf::readBoolean)),
                Bytes.readList(in, Consumption.RETRY_QUEUE + 1, Bytes::readCount));
        return in.isReadable() && in.readBoolean() ? known.inFifoOrder() : known;
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeLong(version).writeBoolean(broadcast).writeBoolean(shared);
        write(out, settings.tags(), Bytes::writeText);
        for (Number number : Arrays.<@Nullable Number>asList(
                settings.retries(),
                settings.backoffMs(),
                settings.maxBackoffMs(),
                settings.concurrency(),
                settings.pullBatch(),
                settings.consumeBatch(),
                settings.timeoutMs(),
                settings.delayMs(),
                settings.lagAlarm())) {
            write(out, number, (to, value) -> Bytes.writeVarlong(to, value.longValue()));
        }
        // A client of 0.1.0 fails on the name FIFO. It reads QUEUE, which is stricter, and not the flag at the end.
        boolean isFifo = settings.order() == SubscriptionSettings.Order.FIFO;
        write(
                out,
                isFifo ? SubscriptionSettings.Order.QUEUE : settings.order(),
                (to, order) -> Bytes.writeText(to, order.name()));
        write(out, settings.paused(), ByteBuf::writeBoolean);
        Bytes.writeList(out, pausedQueues, (queue, to) -> Bytes.writeVarlong(to, queue));
        if (isFifo) {
            out.writeBoolean(true);
        }
    }

    private ConfigPush inFifoOrder() {
        return new ConfigPush(
                subscription,
                version,
                broadcast,
                shared,
                settings.withOrder(SubscriptionSettings.Order.FIFO),
                pausedQueues);
    }

    private static <T> @Nullable T optional(ByteBuf in, Function<ByteBuf, T> reader) {
        return in.readBoolean() ? reader.apply(in) : null;
    }

    private static <T> void write(ByteBuf out, @Nullable T value, BiConsumer<ByteBuf, T> writer) {
        out.writeBoolean(value != null);
        if (value != null) {
            writer.accept(out, value);
        }
    }
}
