package io.sluice.broker.api;

import io.sluice.wire.OffsetRange;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Looks at queues and offsets, and moves no group. */
public interface QueueBrowser {
    /** {@code storeTimeMs} is that of the message before the offset, or 0 if that is not retained. */
    record QueueOffset(String topic, int queue, long offset, OffsetRange range, long storeTimeMs) {}

    /** {@code at} is where the group goes on. Beyond it, {@code inFlight} messages have been delivered. */
    record GroupOffset(QueueOffset at, long inFlight) {}

    record TopicProgress(String topic, double deliveredPerSecond, List<GroupOffset> queues) {}

    /** {@code text} is a key, or with {@code isId} a message's id. The times are store times. */
    record KeyQuery(String topic, String text, boolean isId, long fromMs, long toMs, int limit, int maxBytes) {}

    OffsetRange range(String topic, int queue);

    /** Of the queue's oldest message; -1 if it has none. */
    Future<Long> earliestStoreTimeMs(String topic, int queue);

    /** The end of each of the topic's queues. */
    Future<List<QueueOffset>> ends(String topic);

    /**
     * Where the group goes on in each queue of these topics, or of all if none is given, in its retry topic, and in the
     * dead-letter topics that it reads. Of a broadcast group's members, the slowest counts. */
    Future<List<TopicProgress>> progress(String group, Set<String> topics);

    /** The same for every group, by its name. */
    Future<Map<String, List<TopicProgress>>> allProgress();

    /** The groups that subscribe to the topic. Those of a group's own topics are found by their offsets. */
    Future<List<String>> readersOf(String topic);

    /** Up to {@code limit} of the queue's messages from that offset on, and fewer if they are large. */
    Future<?> read(String topic, int queue, long offset, int limit, MessageSink sink);

    /** By group, topic and queue. Any thread may call it, and it is too slow for an event loop. */
    Map<String, Map<String, Map<Integer, Long>>> committedOffsets();

    /** Newest first. */
    Future<?> findByKey(KeyQuery query, MessageSink sink);

    /** The sink is made for the topic that the message turns out to be in. */
    <S extends MessageSink> Future<S> readAt(long position, Function<String, S> sinkForTopic);

    /**
     * The group's messages from its committed offsets on, of which some may be out. Completes with how many more there
     * are.
     *
     * @param queue negative is all of this broker's
     */
    Future<Long> peek(String group, String topic, int queue, int limit, MessageSink sink);
}
