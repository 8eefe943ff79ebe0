package io.sluice.ops.alert;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import io.sluice.ops.stats.Spread;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Alert.Kind;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicFigures.GroupFigures;
import io.sluice.ops.view.TopicFigures.QueueFigures;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the alerts about topics and their traffic. */
record TopicAlerts(Catalog catalog) {
    Stream<Alert> wild() {
        return catalog.governance().baseline().isEmpty()
                ? Stream.of()
                : catalog.topics().stream().filter(catalog.governance()::isWild).map(TopicAlerts::wild);
    }

    /** {@code activeGroups} are the ids of the groups that have a member. */
    Stream<Alert> ofTraffic(StatsOps.Report report, Set<Long> activeGroups) {
        return catalog.usersTopics()
                .flatMap(topic -> {
                    TopicFigures stats = report.find(topic);
                    return stats == null
                            ? Stream.of()
                            : Stream.concat(
                                    Stream.of(skewed(new Spread(topic, stats)), hot(new Spread(topic, stats))),
                                    stats.groups().stream().flatMap(group -> ofGroup(topic, group, activeGroups)));
                })
                .filter(Objects::nonNull);
    }

    private static Alert wild(Topic topic) {
        String message =
                "The topic '%s' is not in the baseline. It was created by %s. Add it, or delete it with --block."
                        .formatted(topic.name(), Text.quote(topic.createdBy()));
        return Alert.about(topic.name(), null, Kind.WILD_TOPIC, message);
    }

    private @Nullable Alert skewed(Spread spread) {
        QueueFigures busiest = spread.skewedQueue(catalog.governance().alerting());
        if (busiest == null) {
            return null;
        }
        String message = "Queue %s on %s takes %s of the %s messages a second of the topic '%s'. Look at its keys."
                .formatted(
                        busiest.queue(),
                        busiest.broker(),
                        Math.round(busiest.inPerSecond()),
                        Math.round(spread.stats().in().messagesPerSecond()),
                        spread.topic().name());
        return Alert.about(spread.topic().name(), null, Kind.SKEWED_TOPIC, message);
    }

    private @Nullable Alert hot(Spread spread) {
        if (!spread.isHot(catalog.governance().alerting())) {
            return null;
        }
        String message = "The topic '%s' takes %s messages a second on %s queues. Add queues for more consumers."
                .formatted(
                        spread.topic().name(),
                        Math.round(spread.stats().in().messagesPerSecond()),
                        spread.queues().size());
        return Alert.about(spread.topic().name(), null, Kind.HOT_TOPIC, message)
                .counting(Math.round(spread.stats().in().messagesPerSecond()));
    }

    private Stream<Alert> ofGroup(Topic topic, GroupFigures stats, Set<Long> activeGroups) {
        Group group = catalog.findGroup(stats.group());
        Subscription subscription =
                group == null ? null : catalog.subscriptions().find(group.id(), topic.id());
        if (group == null || subscription == null || stats.backlog() == 0) {
            return Stream.of();
        }
        SubscriptionSettings settings = group.settings().applyTo(subscription.settings());
        String behind = "The group '%s' is %s messages behind in the topic '%s'"
                .formatted(group.name(), stats.backlog(), topic.name());
        Stream.Builder<Alert> alerts = Stream.builder();
        long threshold = catalog.governance().alerting().lag();
        if (settings.lagAlarm() == null && threshold > 0 && stats.backlog() >= threshold) {
            String message = behind + ". The cluster's threshold is " + threshold + ".";
            alerts.add(Alert.about(topic.name(), group.name(), Kind.GROUP_LAG, message)
                    .counting(stats.backlog()));
        }
        if (!activeGroups.contains(group.id()) && !Boolean.TRUE.equals(settings.paused())) {
            alerts.add(Alert.about(topic.name(), group.name(), Kind.NO_CONSUMERS, behind + ", and has no members.")
                    .counting(stats.backlog()));
        }
        return alerts.build();
    }
}
