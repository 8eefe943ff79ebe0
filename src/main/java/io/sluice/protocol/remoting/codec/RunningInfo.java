package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.ConsumerReport.HeldQueue;
import io.sluice.broker.api.ConsumerReport.TopicRates;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one of RocketMQ's consumers answers when it is asked about itself. Anything in it may be missing. */
public record RunningInfo(
        @Nullable Map<String, JsonNode> properties,
        @Nullable List<Heartbeat.Subscription> subscriptionSet,
        @Nullable Map<String, Pulled> mqTable,
        @Nullable Map<String, Popped> mqPopTable,
        @Nullable Map<String, Status> statusTable,
        @Nullable String jstack) {
    /** A client lists every field of its configuration, and one of them has its SOCKS proxy's password. */
    private static final Pattern SECRET = Pattern.compile("(?i)secret|passw|token|credential|accesskey|socks");

    /** A queue that is pulled from. The names are RocketMQ's. */
    public record Pulled(
            long commitOffset,
            long cachedMsgMinOffset,
            long cachedMsgMaxOffset,
            long cachedMsgCount,
            int cachedMsgSizeInMiB,
            long transactionMsgMinOffset,
            long transactionMsgMaxOffset,
            int transactionMsgCount,
            boolean locked,
            long tryUnlockTimes,
            long lastLockTimestamp,
            boolean droped,
            long lastPullTimestamp,
            long lastConsumeTimestamp) {
        static Pulled of(HeldQueue queue) {
            ConsumerReport.Prefetched cache =
                    Objects.requireNonNullElse(queue.prefetched(), new ConsumerReport.Prefetched(0, 0, 0));
            ConsumerReport.QueueLock lock =
                    Objects.requireNonNullElse(queue.lock(), new ConsumerReport.QueueLock(false, 0, 0, 0, 0, 0));
            return new Pulled(
                    Objects.requireNonNullElse(queue.offset(), -1L),
                    cache.firstOffset(),
                    cache.lastOffset(),
                    orZero(queue.held()) - lock.taken(),
                    cache.mebibytes(),
                    lock.firstTaken(),
                    lock.lastTaken(),
                    lock.taken(),
                    lock.locked(),
                    lock.unlockAttempts(),
                    lock.lockedAtMs(),
                    queue.dropped(),
                    orZero(queue.pulledAtMs()),
                    orZero(queue.consumedAtMs()));
        }

        HeldQueue in(MessageQueue queue, boolean isOrdered) {
            String topic = String.valueOf(queue.topic());
            // A member's offsets in its retry topic are numbers of its own, which match nothing that an operator sees.
            boolean hasOffsets = !topic.startsWith(GroupTopics.RETRY_PREFIX);
            return new HeldQueue(
                    topic,
                    String.valueOf(queue.brokerName()),
                    queue.queueId(),
                    commitOffset < 0 || !hasOffsets ? null : commitOffset,
                    cachedMsgCount + transactionMsgCount,
                    cachedMsgCount == 0 || !hasOffsets
                            ? null
                            : new ConsumerReport.Prefetched(cachedMsgMinOffset, cachedMsgMaxOffset, cachedMsgSizeInMiB),
                    isOrdered
                            ? new ConsumerReport.QueueLock(
                                    locked,
                                    lastLockTimestamp,
                                    tryUnlockTimes,
                                    transactionMsgCount,
                                    transactionMsgMinOffset,
                                    transactionMsgMaxOffset)
                            : null,
                    droped,
                    lastPullTimestamp,
                    lastConsumeTimestamp);
        }
    }

    /** A broker that is popped from. */
    public record Popped(long waitAckCount, boolean droped, long lastPopTimestamp) {
        HeldQueue in(MessageQueue queue) {
            return new HeldQueue(
                    String.valueOf(queue.topic()),
                    String.valueOf(queue.brokerName()),
                    -1,
                    null,
                    waitAckCount,
                    null,
                    null,
                    droped,
                    lastPopTimestamp,
                    null);
        }
    }

    public record Status(
            double pullRT,
            double pullTPS,
            double consumeRT,
            double consumeOKTPS,
            double consumeFailedTPS,
            long consumeFailedMsgs) {}

    private record Written(
            Map<String, String> properties,
            List<SubscriptionData> subscriptionSet,
            TableByQueue<Pulled> mqTable,
            TableByQueue<Popped> mqPopTable,
            Map<String, Status> statusTable,
            @Nullable String jstack) {}

    /** It can be megabytes long, so this is not for an event loop. */
    public static RunningInfo read(byte[] body) {
        return JsonBodies.read(TableByQueue.quoteKeys(new String(body, UTF_8)).getBytes(UTF_8), RunningInfo.class);
    }

    /** The body that tells a tool of the report. {@code defaults} are settings that count where it has none. */
    public static Record bodyOf(ConsumerReport report, Map<String, String> defaults) {
        Written body = new Written(
                new TreeMap<>(defaults),
                new ArrayList<>(),
                new TableByQueue<>(),
                new TableByQueue<>(),
                new TreeMap<>(),
                report.threads());
        body.properties().putAll(report.settings());
        report.subscriptions()
                .forEach((topic, filter) -> body.subscriptionSet().add(SubscriptionData.of(topic, filter, null)));
        for (HeldQueue queue : report.queues()) {
            if (queue.queue() < 0) {
                body.mqPopTable()
                        .put(
                                queue.topic(),
                                queue.broker(),
                                queue.queue(),
                                new Popped(orZero(queue.held()), queue.dropped(), orZero(queue.pulledAtMs())));
            } else {
                body.mqTable().put(queue.topic(), queue.broker(), queue.queue(), Pulled.of(queue));
            }
        }
        report.rates()
                .forEach(each -> body.statusTable()
                        .put(
                                each.topic(),
                                new Status(
                                        each.pullMs(),
                                        each.pulledPerSecond(),
                                        each.consumeMs(),
                                        each.consumedPerSecond(),
                                        each.failedPerSecond(),
                                        each.failed())));
        return body;
    }

    /** The application's {@code maxReconsumeTimes}. */
    public int retries() {
        int retries = setting("maxReconsumeTimes").asInt(-1);
        return retries < 0 ? SubscriptionSettings.DEFAULT_RETRIES : retries;
    }

    public List<Heartbeat.Subscription> subscriptions() {
        return JsonBodies.items(JsonBodies.required(subscriptionSet, "subscriptionSet"));
    }

    public ConsumerReport toReport() {
        ConsumerReport report = new ConsumerReport(
                new TreeMap<>(),
                new TreeMap<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                jstack == null || jstack.isEmpty() ? null : jstack);
        forEach(properties, (name, value) -> {
            if (!SECRET.matcher(name).find()) {
                report.settings().put(name, value.isValueNode() ? value.asText() : value.toString());
            }
        });
        for (Heartbeat.Subscription each : JsonBodies.items(subscriptionSet)) {
            String prefix = "SQL92".equals(each.expressionType()) ? Filter.SQL_PREFIX + " " : "";
            report.subscriptions()
                    .put(String.valueOf(each.topic()), prefix + Objects.requireNonNullElse(each.subString(), "*"));
        }
        boolean isOrdered = setting("PROP_CONSUMEORDERLY").asBoolean();
        forEach(mqTable, (queue, pulled) -> report.queues().add(pulled.in(queueOf(queue), isOrdered)));
        forEach(mqPopTable, (queue, popped) -> report.queues().add(popped.in(queueOf(queue))));
        forEach(
                statusTable,
                (topic, each) -> report.rates()
                        .add(new TopicRates(
                                topic,
                                each.pullTPS(),
                                each.pullRT(),
                                each.consumeOKTPS(),
                                each.consumeFailedTPS(),
                                each.consumeRT(),
                                each.consumeFailedMsgs())));
        return report;
    }

    private JsonNode setting(String name) {
        return Objects.requireNonNullElse(properties == null ? null : properties.get(name), MissingNode.getInstance());
    }

    private static <V> void forEach(@Nullable Map<String, V> table, BiConsumer<String, V> step) {
        if (table != null) {
            table.entrySet().stream()
                    .filter(row -> row.getValue() != null)
                    .forEach(row -> step.accept(row.getKey(), row.getValue()));
        }
    }

    private static MessageQueue queueOf(String key) {
        return JsonBodies.read(key.getBytes(UTF_8), MessageQueue.class);
    }

    private static long orZero(@Nullable Long number) {
        return number == null ? 0 : number;
    }
}
