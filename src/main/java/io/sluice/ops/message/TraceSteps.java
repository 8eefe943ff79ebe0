package io.sluice.ops.message;

import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.find.Findings;
import io.sluice.broker.retry.Copy;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.Attributes;
import io.sluice.ops.view.TraceView.Kind;
import io.sluice.ops.view.TraceView.Step;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what clients have reported, and what brokers hold, into the steps of a trace. */
final class TraceSteps {
    private static final List<String> RESULTS =
            List.of("", "It timed out.", "It threw.", "It gave no result.", "It asked for a retry.");

    /** An entry, with the host and the user that it came from, and the time at which it was stored. */
    record Report(TraceEntry entry, String sender, @Nullable String user, long storeTimeMs) {}

    private TraceSteps() {}

    static Stream<Step> reported(List<Report> reports) {
        Map<String, TraceEntry> deliveries = new HashMap<>();
        reports.stream()
                .map(Report::entry)
                .filter(entry -> entry.type() == TraceEntry.Type.DELIVERY)
                .forEach(entry -> deliveries.put(callOf(entry), entry));
        return reports.stream()
                .flatMap(report ->
                        Stream.ofNullable(stepOf(report, deliveries.getOrDefault(callOf(report.entry), report.entry))));
    }

    /** A topic that was created while the message was on its way was created for it, or for one sent with it. */
    static Stream<Step> stored(Topic topic, String broker, Findings.Found found) {
        StoredMessage message = found.message();
        Step stored = new Step(
                Instant.ofEpochMilli(message.storeTimeMs()),
                Kind.STORED,
                message.attributes().id(),
                topic.name(),
                null,
                broker,
                null,
                null,
                broker + ":" + found.queue() + ":" + message.offset());
        Step created = new Step(
                Instant.ofEpochMilli(topic.createdAtMs()),
                Kind.TOPIC_CREATED,
                null,
                topic.name(),
                null,
                topic.createdBy(),
                null,
                null,
                orNull(topic.creation().account()));
        boolean createdForIt = topic.origin() == Topic.Origin.AUTOMATIC
                && topic.createdAtMs() >= message.attributes().bornTimeMs();
        return createdForIt ? Stream.of(created, stored) : Stream.of(stored);
    }

    static Stream<Step> deadLettered(Topic topic, String group, String broker, StoredMessage letter) {
        Attributes attributes = letter.attributes();
        Step step = new Step(
                Instant.ofEpochMilli(letter.storeTimeMs()),
                Kind.DEAD_LETTERED,
                attributes.id(),
                topic.name(),
                group,
                broker,
                (long) attributes.attempts(),
                null,
                attributes.properties().get(Copy.ERROR));
        return Stream.of(step)
                .filter(same -> attributes
                        .properties()
                        .getOrDefault(RetryProperties.TOPIC, topic.name())
                        .equals(topic.name()));
    }

    /** A result takes its attempt from its delivery, and from an older client its group too. */
    private static @Nullable Step stepOf(Report report, TraceEntry delivery) {
        TraceEntry entry = report.entry;
        Kind kind = kindOf(entry);
        if (kind == null) {
            return null;
        }
        boolean isTimed = entry.type() == TraceEntry.Type.SEND || entry.type() == TraceEntry.Type.RESULT;
        return new Step(
                Instant.ofEpochMilli(entry.number(Field.TIME) > 0 ? entry.number(Field.TIME) : report.storeTimeMs),
                kind,
                orNull(entry.text(Field.ID)),
                orNull(entry.text(Field.TOPIC)),
                orNull(delivery.text(Field.GROUP)),
                RequestContext.actor(
                        report.user, entry.text(Field.CLIENT).isEmpty() ? report.sender : entry.text(Field.CLIENT)),
                delivery.type() == TraceEntry.Type.DELIVERY ? delivery.number(Field.RETRIES) + 1 : null,
                isTimed ? entry.number(Field.TOOK_MS) : null,
                orNull(detailOf(entry)));
    }

    /** Null for one that changed nothing. */
    private static @Nullable Kind kindOf(TraceEntry entry) {
        boolean succeeded = Boolean.parseBoolean(entry.text(Field.SUCCEEDED));
        return switch (entry.type()) {
            case SEND -> succeeded ? Kind.SENT : Kind.SEND_FAILED;
            case DELIVERY -> entry.number(Field.RETRIES) == 0 ? Kind.DELIVERED : Kind.RETRIED;
            case RESULT -> succeeded ? Kind.CONSUMED : Kind.FAILED;
            case RECALL -> succeeded ? Kind.RECALLED : null;
            case VERDICT ->
                switch (entry.text(Field.VERDICT)) {
                    case TraceEntry.COMMITTED -> Kind.COMMITTED;
                    case TraceEntry.ROLLED_BACK -> Kind.ROLLED_BACK;
                    default -> null;
                };
        };
    }

    private static String detailOf(TraceEntry entry) {
        if (Boolean.parseBoolean(entry.text(Field.FROM_CHECK))) {
            return "In answer to a check.";
        }
        long result = entry.number(Field.RESULT);
        return entry.text(Field.ERROR).isEmpty() && result < RESULTS.size()
                ? RESULTS.get((int) result)
                : entry.text(Field.ERROR);
    }

    private static String callOf(TraceEntry entry) {
        return entry.text(Field.CALL) + " " + entry.text(Field.ID);
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
