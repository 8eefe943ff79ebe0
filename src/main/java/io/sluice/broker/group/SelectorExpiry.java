package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.store.log.Write;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Keeps {@link GroupSelectors} in the log, and ends the wait for one whose members have not come back. The messages
 * that only it wanted are then counted as skipped. It is for one thread.
 */
public final class SelectorExpiry {
    /** Of one group in one topic. Beyond it they all expire at once. */
    private static final int MAX_ABSENT = 1000;

    private static final int SCAN_MESSAGES = 10_000;
    private static final int SCAN_BYTES = 2 << 20;

    private final Store store;
    private final OpenTopics topics;
    private final Supplier<Catalog> catalog;
    private final GroupCoordinator members;
    private final long graceMs;
    private long agedAtMs;

    public SelectorExpiry(
            Store store, OpenTopics topics, Supplier<Catalog> catalog, GroupCoordinator members, Duration grace) {
        this.store = store;
        this.agedAtMs = store.clock().runningMs();
        this.topics = topics;
        this.catalog = catalog;
        this.members = members;
        this.graceMs = grace.toMillis();
    }

    /** Blocks. */
    public void advance() throws IOException {
        long nowMs = store.clock().runningMs();
        GroupSelectors selectors = members.selectors();
        selectors.age(nowMs - agedAtMs);
        agedAtMs = nowMs;
        for (Map.Entry<Reader, GroupSelectors.Known> each : selectors.all().entrySet()) {
            Reader group = each.getKey();
            OpenTopic topic = topics.find(group.topicId());
            if (topic == null
                    || GroupTopics.isRetryTopic(topic.id())
                    || catalog.get().findGroup(group.groupId()) == null) {
                selectors.drop(group);
            } else {
                expire(group, topic, each.getValue());
            }
            store(group, selectors.of(group));
        }
    }

    private void expire(Reader group, OpenTopic topic, GroupSelectors.Known known) throws IOException {
        Set<Selector> over = known.absentMs().keySet().stream()
                .filter(selector -> known.absentMs().getOrDefault(selector, 0L) > graceMs
                        || known.absentMs().size() > MAX_ABSENT)
                .collect(Collectors.toSet());
        if (over.isEmpty() && !(known.agree() && known.absentMs().isEmpty())) {
            return;
        }
        Set<Selector> staying = known.all();
        staying.removeAll(over);

        List<Write> counts = new ArrayList<>();
        Set<Selector> missed = new HashSet<>(over);
        missed.removeIf(selector -> known.absentMs().getOrDefault(selector, 0L) == GroupSelectors.WITHDRAWN);
        for (int queue = 0; queue < topic.queues().count() && !isShared(group); queue++) {
            long count = countMissed(group, topic.queue(queue), missed, staying);
            if (count > 0) {
                counts.add(new Write.Update(new ReaderMutation.PassOver(group, queue, count)));
            }
        }
        store.blocking().write(counts);
        members.forgetSelectors(group, over);
    }

    /** A shared group's leases say which messages were done, so it counts for itself. */
    private boolean isShared(Reader reader) {
        Group group = catalog.get().findGroup(reader.groupId());
        return group != null && group.mode() == GroupSettings.Mode.SHARED;
    }

    /** Reads to the queue's present end. */
    private long countMissed(Reader group, QueueKey queue, Set<Selector> over, Set<Selector> staying)
            throws IOException {
        Map<Selector, Long> from = new HashMap<>();
        over.forEach(selector -> from.put(selector, new Positions(store).of(selector, group, queue.queue())));
        long count = 0;
        long end = store.queues().range(queue).max();
        for (long next = from.values().stream().reduce(end, Math::min); next < end; ) {
            try (Fetched fetched = store.reader().read(new Read(queue, next, SCAN_MESSAGES, SCAN_BYTES))) {
                for (LogRecord batch : fetched.batches()) {
                    for (BatchCursor message = batch.batch().cursor(); message.next(); ) {
                        long offset = batch.firstOffset() + message.index();
                        count += offset >= next && offset < end && isMissed(message, offset, from, staying) ? 1 : 0;
                    }
                }
                next = fetched.nextOffset();
            }
        }
        return count;
    }

    private static boolean isMissed(BatchCursor message, long offset, Map<Selector, Long> from, Set<Selector> staying) {
        return staying.stream().noneMatch(selector -> message.matches(selector.filter()))
                && from.entrySet().stream()
                        .anyMatch(each -> offset >= each.getValue()
                                && message.matches(each.getKey().filter()));
    }

    /** Makes the log name just these. */
    private void store(Reader group, Set<Selector> selectors) throws IOException {
        Set<Reader> wanted =
                selectors.stream().map(selector -> selector.readerIn(group)).collect(Collectors.toSet());
        List<Reader> stored = store.broadcast().membersOf(group.groupId(), group.topicId()).stream()
                .filter(Reader::isFilter)
                .toList();
        List<Reader> stale =
                stored.stream().filter(reader -> !wanted.contains(reader)).toList();
        stored.forEach(wanted::remove);
        List<Write> writes = new ArrayList<>();
        wanted.forEach(reader -> writes.add(new Write.Update(new ReaderMutation.CommitNamed(reader, Map.of(), true))));
        if (!stale.isEmpty()) {
            writes.add(new Write.Update(new ReaderMutation.Expire(stale, Long.MAX_VALUE)));
        }
        store.blocking().write(writes);
    }
}
