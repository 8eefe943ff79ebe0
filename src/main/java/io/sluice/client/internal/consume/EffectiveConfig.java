package io.sluice.client.internal.consume;

import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Consumption;
import java.util.Objects;

/** A subscriber's current settings: the operators' values, then the application's, then the defaults. */
record EffectiveConfig(long version, boolean broadcast, boolean shared, SubscriptionSettings settings) {
    private static final int DEFAULT_CONCURRENCY = 16;
    private static final int DEFAULT_BATCH = 32;

    /** A retry in place holds up what is behind it, so by default all of them take under three minutes. */
    private static final SubscriptionSettings IN_PLACE = SubscriptionSettings.NONE.withBackoff(1000, 10_000);

    SubscriptionSettings.Order order() {
        return Objects.requireNonNullElse(settings.order(), SubscriptionSettings.Order.NONE);
    }

    boolean isOrdered() {
        return order() != SubscriptionSettings.Order.NONE;
    }

    boolean isPaused() {
        return Boolean.TRUE.equals(settings.paused());
    }

    /** Whether the member repeats a failed message itself, and hands it back only to give it up. */
    boolean retriesInPlace() {
        return broadcast || isOrdered();
    }

    /** For a message that has failed this often; {@link Consumption#GIVE_UP} after its last attempt. */
    long retryAfterMs(int failures) {
        return settings.retriesAfter(failures) ? backoffAfter(failures) : Consumption.GIVE_UP;
    }

    private long backoffAfter(int failures) {
        boolean unset = settings.backoffMs() == null && settings.maxBackoffMs() == null;
        return (unset && retriesInPlace() ? IN_PLACE : settings).backoffAfter(failures);
    }

    int concurrency() {
        return Objects.requireNonNullElse(settings.concurrency(), DEFAULT_CONCURRENCY);
    }

    int consumeBatch() {
        return Objects.requireNonNullElse(settings.consumeBatch(), DEFAULT_BATCH);
    }

    /** 0 is none. */
    long timeoutMs() {
        return Objects.requireNonNullElse(settings.timeoutMs(), 0L);
    }
}
