package io.sluice.cli;

import io.sluice.admin.body.Json;
import io.sluice.config.Units;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicView;
import io.sluice.ops.view.TopicView.Offsets;
import io.sluice.ops.view.TopicView.Placement;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Topics and routes, for people. */
final class TopicTables {
    private TopicTables() {}

    static void list(List<TopicView> topics, Output out) {
        Table table = new Table().row("TOPIC", "ORIGIN", "READ", "WRITE", "PERM", "RETENTION", "BROKERS");
        for (TopicView topic : topics) {
            table.row(
                    topic.name(),
                    Json.name(topic.origin()),
                    each(topic, Placement::readQueues),
                    each(topic, Placement::writeQueues),
                    each(topic, Placement::perm),
                    retention(topic),
                    each(topic, Placement::broker));
        }
        table.printTo(out, "");
    }

    static void summary(TopicView topic, Output out) {
        Table table = new Table()
                .row("Topic", topic.name())
                .row("Version", topic.version())
                .row("Origin", Json.name(topic.origin()))
                .row("Created", topic.createdAt().truncatedTo(ChronoUnit.SECONDS) + " by " + topic.createdBy())
                .row("Retention", retention(topic));
        for (Placement on : topic.brokers()) {
            table.row(
                    "Queues",
                    "%s read and %s write on %s, perm %s"
                            .formatted(on.readQueues(), on.writeQueues(), on.broker(), on.perm()));
            if (on.removal() != null) {
                table.row("Shrinking", RemovalTables.describe(on.removal()));
            }
        }
        TopicView.Creation creation = topic.creation();
        if (creation != null) {
            table.row(
                    "Template",
                    "autoCreateTopicEnable=%s, autoCreateQueueRule=%s"
                            .formatted(creation.autoCreateTopicEnable(), Json.name(creation.autoCreateQueueRule())));
        }
        table.printTo(out, "");
    }

    static void details(TopicView topic, Output out) {
        summary(topic, out);
        out.line("");
        Table table = new Table().row("BROKER", "QUEUE", "MIN OFFSET", "MAX OFFSET", "MESSAGES");
        for (Placement on : topic.brokers()) {
            if (on.offsets() == null) {
                table.row(on.broker(), "?", "?", "?", String.valueOf(on.error()));
                continue;
            }
            for (Offsets queue : on.offsets()) {
                long count = queue.maxOffset() - queue.minOffset();
                table.row(on.broker(), queue.queue(), queue.minOffset(), queue.maxOffset(), count);
            }
        }
        table.printTo(out, "");
    }

    static Table route(RouteView route) {
        Table table = new Table().row("BROKER", "CLUSTER", "ADDRESS", "READ", "WRITE", "PERM");
        for (RouteView.Entry on : route.brokers()) {
            String address = Objects.requireNonNullElse(on.address(), "offline");
            table.row(on.broker(), on.cluster(), address, on.readQueues(), on.writeQueues(), on.perm());
        }
        return table;
    }

    private static String retention(TopicView topic) {
        Long retentionMs = topic.retentionMs();
        return retentionMs == null ? "broker's" : Units.formatDuration(Duration.ofMillis(retentionMs));
    }

    private static String each(TopicView topic, Function<Placement, Object> value) {
        return topic.brokers().stream()
                .map(value)
                .distinct()
                .map(Object::toString)
                .collect(Collectors.joining(","));
    }
}
