package io.sluice.protocol.remoting.codec;

import io.sluice.catalog.GroupSettings;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The part of RocketMQ's group configuration that says how long a gRPC consumer's retries wait. */
public record GroupRetryPolicy(
        @Nullable String type,
        @Nullable Listed customizedRetryPolicy,
        @Nullable Growing exponentialRetryPolicy) {
    /** In milliseconds. */
    public record Listed(@Nullable List<Long> next) {}

    /** In milliseconds. */
    public record Growing(long initial, long max, long multiplier) {}

    /** What RocketMQ takes when the type has no numbers. */
    private static final Growing DEFAULT_GROWTH = new Growing(5000, 7_200_000, 2);

    public static GroupRetryPolicy of(List<Long> delaysMs) {
        return new GroupRetryPolicy("CUSTOMIZED", delaysMs.isEmpty() ? null : new Listed(delaysMs), null);
    }

    /** Empty for the default. */
    public List<Long> delaysMs() {
        if (!"EXPONENTIAL".equals(type)) {
            return customizedRetryPolicy == null
                    ? List.of()
                    : Objects.requireNonNullElse(customizedRetryPolicy.next(), List.of());
        }
        Growing growth = Objects.requireNonNullElse(exponentialRetryPolicy, DEFAULT_GROWTH);
        return DoubleStream.iterate((double) growth.initial(), ms -> ms * growth.multiplier())
                .limit(GroupSettings.MAX_RETRY_DELAYS)
                .mapToObj(ms -> Math.min((long) ms, growth.max()))
                .distinct()
                .toList();
    }
}
