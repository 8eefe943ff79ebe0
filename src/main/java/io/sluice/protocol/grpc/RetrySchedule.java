package io.sluice.protocol.grpc;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.generated.rocketmq.CustomizedBackoff;
import io.sluice.generated.rocketmq.ExponentialBackoff;
import io.sluice.generated.rocketmq.RetryPolicy;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Consumption;
import io.sluice.wire.Language;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** When a push consumer's failed message comes again: by the subscription's back-off, or else by the group's delays. */
record RetrySchedule(SubscriptionSettings settings, List<Long> delaysMs) {
    /** RocketMQ's. */
    private static final List<Long> DEFAULT_MS = LongStream.of(
                    1, 5, 10, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1200, 1800, 3600, 7200)
            .mapToObj(seconds -> seconds * 1000)
            .toList();

    /** The group and its subscription need not exist. */
    static RetrySchedule of(Catalog now, String groupName, String topicName) {
        Group group = now.findGroup(groupName);
        Topic topic = now.findTopic(topicName);
        Subscription subscription =
                group == null || topic == null ? null : now.subscriptions().find(group.id(), topic.id());
        GroupSettings ofGroup = group == null ? GroupSettings.DEFAULT : group.settings();
        return new RetrySchedule(
                ofGroup.applyTo(subscription == null ? SubscriptionSettings.NONE : subscription.settings()),
                ofGroup.retryDelaysMs().isEmpty() ? DEFAULT_MS : ofGroup.retryDelaysMs());
    }

    /** {@link Consumption#GIVE_UP} after the last attempt. */
    long retryAfterMs(int failures) {
        return settings.retriesAfter(failures) ? delayMs(failures) : Consumption.GIVE_UP;
    }

    /** For the client, which goes by it only when it retries a FIFO message in memory. */
    RetryPolicy toPolicy(Language language) {
        RetryPolicy.Builder policy = RetryPolicy.newBuilder()
                .setMaxAttempts(
                        1 + Objects.requireNonNullElse(settings.retries(), SubscriptionSettings.DEFAULT_RETRIES));
        int steps = Math.max(DEFAULT_MS.size(), delaysMs.size());
        if (language == Language.NODE_JS) {
            // That SDK knows only this kind, and takes its seconds for milliseconds.
            return policy.setExponentialBackoff(ExponentialBackoff.newBuilder()
                            .setInitial(Times.duration(delayMs(1) * 1000))
                            .setMax(Times.duration(delayMs(steps) * 1000))
                            .setMultiplier(2))
                    .build();
        }
        CustomizedBackoff.Builder delays = CustomizedBackoff.newBuilder();
        IntStream.rangeClosed(1, steps).forEach(failures -> delays.addNext(Times.duration(delayMs(failures))));
        return policy.setCustomizedBackoff(delays).build();
    }

    long delayMs(int failures) {
        return settings.backoffMs() != null || settings.maxBackoffMs() != null
                ? settings.backoffAfter(failures)
                : delaysMs.get(Math.max(1, Math.min(failures, delaysMs.size())) - 1);
    }
}
