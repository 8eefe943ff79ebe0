package io.sluice.protocol.remoting.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.catalog.GroupTopics;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.frame.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the messages that one of RocketMQ's brokers holds in its own topics, where an import does not reach them. */
final class PendingMessages {
    private static final int DELAY_OFFSETS = 45;
    private static final String DELAYED = "SCHEDULE_TOPIC_XXXX";
    private static final String HALVES = "RMQ_SYS_TRANS_HALF_TOPIC";
    private static final String ABANDONED_HALVES = "TRANS_CHECK_MAX_TIME_TOPIC";
    private static final String POP_LOG_PREFIX = "rmq_sys_REVIVE_LOG_";
    private static final String POP_TAG = "ck";

    private final String name;
    private final Remote broker;
    private final Map<String, Inventory.TopicConfig> topics;
    private final Map<String, Map<String, Map<Integer, Long>>> offsets;
    private final List<Omission> found = new ArrayList<>();

    /** The topics, and the offsets by topic, group and queue, include RocketMQ's own. */
    PendingMessages(
            String name,
            Remote broker,
            Map<String, Inventory.TopicConfig> topics,
            Map<String, Map<String, Map<Integer, Long>>> offsets) {
        this.name = name;
        this.broker = broker;
        this.topics = topics;
        this.offsets = offsets;
    }

    /** It looks in the order in which messages move, so that one which moves meanwhile is still seen. */
    List<Omission> find(Set<String> popping) {
        long timers = timers();
        add(Omission.Kind.DELAYED, null, timers, "timers that are not due, of delayed or popped messages");
        findPops(popping, timers);
        Map<Integer, Long> fired = new HashMap<>();
        broker.table(DELAY_OFFSETS, "offsetTable", new TypeReference<Map<String, Long>>() {})
                .forEach((level, offset) -> fired.put(Integer.parseInt(level) - 1, offset));
        add(Omission.Kind.DELAYED, null, unread(DELAYED, fired), "delayed messages and retries that are not due");
        add(
                Omission.Kind.TRANSACTIONS,
                null,
                unread(HALVES, position(HALVES)),
                "transactions that its periodic check has yet to find decided");
        add(
                Omission.Kind.TRANSACTIONS,
                null,
                unread(ABANDONED_HALVES, Map.of()),
                "transactions that it gave up checking");
        for (String topic : startingWith(GroupTopics.RETRY_PREFIX)) {
            add(Omission.Kind.RETRIES, topic, unread(topic, position(topic)), "unread retries in " + topic);
        }
        for (String topic : startingWith(GroupTopics.DEAD_PREFIX)) {
            add(Omission.Kind.DEAD_LETTERS, topic, unread(topic, Map.of()), "dead letters in " + topic);
        }
        return found;
    }

    private long timers() {
        Map<String, String> status =
                broker.table(RequestCode.BROKER_STATUS.number(), "table", new TypeReference<Map<String, String>>() {});
        return Stream.of("timerCongestNum", "timerOffsetBehind")
                .map(key -> status.getOrDefault(key, ""))
                .filter(count -> count.matches("\\d{1,18}"))
                .mapToLong(Long::parseLong)
                .sum();
    }

    /**
     * A pop moves the group's position at once. Its record waits as a timer until the invisible time is over, and then
     * in the pop log, until what was not acknowledged has become a retry. No request tells which that will be.
     */
    private void findPops(Set<String> popping, long timers) {
        boolean unsettled = startingWith(POP_LOG_PREFIX).stream().anyMatch(this::hasUnsettledPop);
        if (!popping.isEmpty() && (unsettled || timers > 0 || keepsPopsOutOfSight())) {
            for (String group : new TreeSet<>(popping)) {
                found.add(new Omission(
                        Omission.Kind.POPS,
                        GroupTopics.RETRY_PREFIX + group,
                        "%s may have messages that the group %s has popped and not acknowledged."
                                .formatted(name, group)));
            }
        } else if (unsettled) {
            found.add(new Omission(
                    Omission.Kind.POPS, name + " may have messages that were popped and not acknowledged."));
        }
    }

    /** A position in the pop log is that of the last pop that was settled. Acknowledgements may follow it for good. */
    private boolean hasUnsettledPop(String topic) {
        Map<Integer, Long> settled = position(topic);
        for (int number = 0; number < queuesOf(topic); number++) {
            RemoteQueue queue = new RemoteQueue(broker, topic, number);
            OffsetRange range = queue.range();
            for (long next = Math.max(range.min(), settled.getOrDefault(number, -1L) + 1); next < range.max(); ) {
                RemoteQueue.Pulled pulled = queue.pull(next);
                if (pulled.nextOffset() <= next
                        || pulled.messages().stream()
                                .anyMatch(message ->
                                        POP_TAG.equals(message.attributes().tag()))) {
                    return true;
                }
                next = pulled.nextOffset();
            }
        }
        return false;
    }

    private boolean keepsPopsOutOfSight() {
        return broker.ask(RequestCode.GET_BROKER_CONFIG.number(), new Fields())
                .body()
                .toString(UTF_8)
                .lines()
                .anyMatch("popConsumerKVServiceEnable=true"::equals);
    }

    private List<String> startingWith(String prefix) {
        return topics.keySet().stream()
                .filter(topic -> topic.startsWith(prefix))
                .toList();
    }

    /** By queue, of the slowest group that reads the topic. */
    private Map<Integer, Long> position(String topic) {
        Map<Integer, Long> slowest = new HashMap<>();
        offsets.getOrDefault(topic, Map.of())
                .values()
                .forEach(byQueue -> byQueue.forEach((queue, offset) -> slowest.merge(queue, offset, Math::min)));
        return slowest;
    }

    /** RocketMQ 4 lists the topic of half messages only after its first check. */
    private int queuesOf(String topic) {
        Inventory.TopicConfig config = topics.get(topic);
        return config != null ? config.queues() : topic.equals(HALVES) ? 1 : 0;
    }

    private long unread(String topic, Map<Integer, Long> read) {
        long count = 0;
        for (int queue = 0; queue < queuesOf(topic); queue++) {
            OffsetRange range = new RemoteQueue(broker, topic, queue).range();
            count += Math.max(0, range.max() - Math.max(range.min(), read.getOrDefault(queue, 0L)));
        }
        return count;
    }

    private void add(Omission.Kind kind, @Nullable String topic, long count, String what) {
        if (count > 0) {
            found.add(new Omission(kind, topic, "%s has %s %s.".formatted(name, count, what)));
        }
    }
}
