package io.sluice.broker.session;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.QueueBrowser.TopicProgress;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.fetch.LogBatches;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.find.Finder;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.traffic.Traffic;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.model.Filter;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.sluice.wire.OffsetRange;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads queues and offsets for one client, on the workers that read the disk. */
record Browser(
        CallerContext caller,
        Topics topics,
        Store store,
        Supplier<Catalog> catalog,
        ConsumerServices services,
        Traffic traffic)
        implements QueueBrowser {
    private static final int MAX_PEEK_BYTES = 1 << 20;

    @Override
    public OffsetRange range(String topic, int queue) {
        return services.fetcher().range(topics.get(topic).queue(queue));
    }

    @Override
    public Future<Long> earliestStoreTimeMs(String topic, int queue) {
        QueueKey key = topics.get(topic).queue(queue);
        return caller.holdUntil(
                services.fetcher().onWorker(() -> services.fetcher().views().earliestStoreTimeMs(key)));
    }

    @Override
    public Future<List<QueueOffset>> ends(String name) {
        OpenTopic topic = topics.get(name);
        return services.fetcher().onWorker(() -> {
            List<QueueOffset> ends = new ArrayList<>();
            for (int queue = 0; queue < topic.queues().count(); queue++) {
                ends.add(reports().describe(topic, queue, Long.MAX_VALUE));
            }
            return ends;
        });
    }

    @Override
    public Future<List<TopicProgress>> progress(String name, Set<String> wanted) {
        Group group = services.groups().get(name);
        return services.fetcher().onWorker(() -> reports().of(group, wanted));
    }

    @Override
    public Future<Map<String, List<TopicProgress>>> allProgress() {
        return services.fetcher().onWorker(reports()::ofAll);
    }

    @Override
    public Future<List<String>> readersOf(String name) {
        long topicId = topics.get(name).id();
        return services.fetcher()
                .onWorker(() -> reports().readersOf(topicId).map(Group::name).toList());
    }

    @Override
    public Future<?> read(String name, int queue, long offset, int limit, MessageSink sink) {
        QueueViews.Part part =
                services.fetcher().views().partAt(topics.get(name).forReading(queue), offset);
        return part == null
                ? Future.succeededFuture()
                : services.open(Reader.group(0, part.queue().topicId()), part.queue(), offset - part.base())
                        .readMessages(
                                ReadRules.NONE,
                                Filter.ALL,
                                new FetchLimits(limit, MAX_PEEK_BYTES),
                                records -> records.writeTo(
                                        message -> sink.add(message.at(queue, part.base() + message.offset()))));
    }

    @Override
    public Map<String, Map<String, Map<Integer, Long>>> committedOffsets() {
        Catalog now = catalog.get();
        Map<String, Map<String, Map<Integer, Long>>> byGroup = new TreeMap<>();
        store.offsets().all().forEach((key, offset) -> {
            Topic topic = now.findTopic(key.queue().topicId());
            Group group = now.findGroup(key.groupId());
            if (topic != null && group != null && GroupTopics.groupOf(key.queue()) == 0) {
                byGroup.computeIfAbsent(group.name(), first -> new TreeMap<>())
                        .computeIfAbsent(topic.name(), first -> new TreeMap<>())
                        .put(key.queue().queue(), offset);
            }
        });
        return byGroup;
    }

    /** The client is held, so that it has one search running at a time. */
    @Override
    public Future<?> findByKey(KeyQuery query, MessageSink sink) {
        OpenTopic topic = topics.get(query.topic());
        Lookup.By by = query.isId() ? Lookup.By.ID : Lookup.By.KEY;
        Lookup lookup = new Lookup(
                topic.id(), by, query.text(), "*", query.fromMs(), query.toMs(), by.start(), query.limit(), 0);
        AtomicLong bytes = new AtomicLong();
        Finder finder = new Finder(store, services.fetcher());
        return caller.holdUntil(finder.find(topic, lookup, (batch, message) -> {
            boolean fits = bytes.get() == 0 || bytes.get() + message.storedBodyLength() <= query.maxBytes();
            if (fits) {
                bytes.addAndGet(sink.add(LogBatches.of(batch).messageAt(message)));
            }
            return fits;
        }));
    }

    @Override
    public <S extends MessageSink> Future<S> readAt(long position, Function<String, S> sinkForTopic) {
        return caller.holdUntil(services.fetcher().readAt(position, batch -> {
            caller.principal().checkMayRead(batch.queue());
            OpenTopic topic = services.topics().get(batch.queue().topicId());
            topic.checkReadable();
            S sink = sinkForTopic.apply(topic.name());
            sink.add(LogBatches.messageAt(batch, position));
            return sink;
        }));
    }

    @Override
    public Future<Long> peek(String name, String topicName, int number, int limit, MessageSink sink) {
        Group group = services.groups().get(name);
        OpenTopic topic = topics.get(topicName);
        services.groups().checkMayRead(name, topic);
        List<QueueCursor> cursors = new ArrayList<>();
        long unread = 0;
        for (int each :
                number < 0 ? IntStream.range(0, topic.queues().readable()).toArray() : new int[] {number}) {
            QueueKey queue = topic.forReading(each);
            long offset = services.offsets().position(group, queue);
            long left = store.queues().range(queue).max() - offset;
            if (left > 0) {
                unread += left;
                cursors.add(services.open(Reader.group(0, topic.id()), queue, offset));
            }
        }
        Future<FetchLimits> room = Future.succeededFuture(new FetchLimits(limit, MAX_PEEK_BYTES));
        for (QueueCursor cursor : cursors.subList(0, Math.min(limit, cursors.size()))) {
            room = room.compose(left -> left.messages() == 0 || left.bytes() <= 0
                    ? Future.succeededFuture(left)
                    : cursor.readMessages(ReadRules.NONE, Filter.ALL, left, records -> records.writeTo(sink))
                            .map(FetchChunk::content)
                            .map(took ->
                                    new FetchLimits(left.messages() - took.messages(), left.bytes() - took.bytes())));
        }
        long total = unread;
        return caller.holdUntil(room.map(left -> total - (limit - left.messages())));
    }

    private ProgressReports reports() {
        return new ProgressReports(store, services, traffic, catalog.get());
    }
}
