package io.sluice.cli.table;

import io.sluice.admin.body.Json;
import io.sluice.broker.api.Flow;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicView;
import io.sluice.ops.view.TopicView.Offsets;
import io.sluice.ops.view.TopicView.Placement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Topics and routes, for people. */
public final class TopicTables {
    private TopicTables() {}

    public static void list(List<TopicView> topics, Output out) {
        new Columns<>(topics)
                .add("TOPIC", TopicView::name)
                .add("ORIGIN", TopicView::origin)
                .add("READ", topic -> each(topic, Placement::readQueues))
                .add("WRITE", topic -> each(topic, Placement::writeQueues))
                .add("PERM", topic -> each(topic, Placement::perm))
                .add("RETENTION", topic -> retention(topic.settings().retentionMs()))
                .add("BROKERS", topic -> each(topic, Placement::broker))
                .add("OWNERS", topic -> topic.settings().profile().owners())
                .add("IN/S", topic -> stat(topic, stats -> rate(stats.in())))
                .add("OUT/S", topic -> stat(topic, stats -> rate(stats.out())))
                .add("BACKLOG", topic -> stat(topic, TopicFigures::backlog))
                .add("SIZE", topic -> stat(topic, stats -> Text.bytes(stats.estimatedBytes())))
                .add("NOTES", TopicTables::notes)
                .printTo(out);
    }

    public static void summary(TopicView topic, Output out) {
        Table table = new Table()
                .row("Topic", topic.name())
                .row("Version", topic.version())
                .row("Origin", topic.origin())
                .row("Created", Table.time(topic.createdAt()) + " by " + topic.createdBy())
                .rowIfAny("Subscribers", String.join(",", topic.subscribers()))
                .rowIfAny("Notes", notes(topic));
        SettingRows.add(topic.settings(), table);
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
        table.printTo(out);
    }

    public static void details(TopicView topic, Output out) {
        summary(topic, out);
        out.line("");
        TopicFigures stats = topic.figures();
        if (stats != null) {
            out.line("It takes %s messages a second, gives out %s, holds about %s, and has a backlog of %s."
                    .formatted(
                            rate(stats.in()), rate(stats.out()), Text.bytes(stats.estimatedBytes()), stats.backlog()));
            if (stats.archiveBytes() > 0) {
                out.line("It has %s in the log, and %s in the archive."
                        .formatted(Text.bytes(stats.logBytes()), Text.bytes(stats.archiveBytes())));
            }
            out.line("");
        }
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
        table.printTo(out);
    }

    public static Table route(RouteView route) {
        Table table = new Table().row("BROKER", "CLUSTER", "ADDRESS", "READ", "WRITE", "PERM");
        for (RouteView.Entry on : route.brokers()) {
            String address = Objects.requireNonNullElse(on.address(), "offline");
            table.row(on.broker(), on.cluster(), address, on.readQueues(), on.writeQueues(), on.perm());
        }
        return table;
    }

    public static String labels(Map<String, String> labels) {
        return labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }

    public static String retention(@Nullable Long retentionMs) {
        return retentionMs == null ? "broker's" : SettingRows.text(TopicSettings.RETENTION, retentionMs);
    }

    private static Object stat(TopicView topic, Function<TopicFigures, Object> value) {
        return topic.figures() == null
                ? "?"
                : Table.partial(value.apply(topic.figures()), topic.figures().missingBrokers());
    }

    private static String rate(Flow flow) {
        return String.format(Locale.ROOT, "%.1f", flow.messagesPerSecond());
    }

    private static String notes(TopicView topic) {
        Stream<String> silent =
                topic.brokers().stream().filter(on -> on.error() != null).map(on -> on.broker() + " did not answer");
        return Stream.concat(Stream.of(topic.wild() ? "wild" : "", topic.skewed() ? "skewed" : ""), silent)
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private static String each(TopicView topic, Function<Placement, Object> value) {
        return topic.brokers().stream()
                .map(value)
                .distinct()
                .map(Object::toString)
                .collect(Collectors.joining(","));
    }
}
