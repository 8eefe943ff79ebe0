package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    private static final Descriptors DESCRIPTORS = Descriptors.of(SubscriptionSettings.class);

    /** What 0.1.0 reads, before the paused queues. If those cannot say everything, all settings follow at the end. */
    private static final List<Descriptor<?>> FIRST_SETTINGS = DESCRIPTORS.all().subList(0, 12);

    public static ConfigPush read(ByteBuf in) {
        int subscription = in.readInt();
        long version = in.readLong();
        boolean broadcast = in.readBoolean();
        boolean shared = in.readBoolean();
        SubscriptionSettings first = read(in, FIRST_SETTINGS, SubscriptionSettings.NONE);
        List<Integer> paused = Bytes.readList(in, Consumption.RETRY_QUEUE + 1, Bytes::readCount);
        return new ConfigPush(subscription, version, broadcast, shared, read(in, DESCRIPTORS.all(), first), paused);
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeLong(version).writeBoolean(broadcast).writeBoolean(shared);
        SubscriptionSettings first = inFirstVersion();
        FIRST_SETTINGS.forEach(setting -> write(out, setting.valueIn(first)));
        Bytes.writeList(out, pausedQueues, (queue, to) -> Bytes.writeVarlong(to, queue));
        if (!first.equals(settings)) {
            DESCRIPTORS.all().forEach(setting -> write(out, setting.valueIn(settings)));
        }
    }

    /** A client of 0.1.0 fails on the name FIFO, so it gets QUEUE, which is stricter. */
    private SubscriptionSettings inFirstVersion() {
        Map<String, @Nullable Object> known = new HashMap<>();
        FIRST_SETTINGS.forEach(setting -> known.put(setting.name(), setting.valueIn(settings)));
        known.replace(
                SubscriptionSettings.ORDER.name(), SubscriptionSettings.Order.FIFO, SubscriptionSettings.Order.QUEUE);
        return Descriptors.with(SubscriptionSettings.NONE, known);
    }

    /** An older broker sends fewer. */
    private static SubscriptionSettings read(ByteBuf in, List<Descriptor<?>> wanted, SubscriptionSettings base) {
        Map<String, Object> values = new HashMap<>();
        for (Descriptor<?> setting : wanted) {
            if (in.isReadable() && in.readBoolean()) {
                values.put(
                        setting.name(),
                        read(in, DESCRIPTORS.componentOf(setting.name()).getType()));
            }
        }
        return Descriptors.with(base, values);
    }

    private static Object read(ByteBuf in, Class<?> type) {
        if (type == Boolean.class) {
            return in.readBoolean();
        }
        if (type == Integer.class) {
            return Bytes.readCount(in);
        }
        if (type == Long.class) {
            return Bytes.readVarlong(in);
        }
        String text = Bytes.readText(in);
        return !type.isEnum()
                ? text
                : Arrays.stream(type.getEnumConstants())
                        .filter(constant -> constant.toString().equals(text))
                        .findAny()
                        .orElseThrow(() -> new IllegalArgumentException(type.getSimpleName() + " has no " + text));
    }

    private static void write(ByteBuf out, @Nullable Object value) {
        out.writeBoolean(value != null);
        if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            Bytes.writeVarlong(out, number.longValue());
        } else if (value != null) {
            Bytes.writeText(out, value.toString());
        }
    }
}
