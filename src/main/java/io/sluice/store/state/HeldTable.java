package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/**
 * Counts the {@link Held} messages, and records which offsets are released. Each segment's index has their positions,
 * so this table does not grow with their number. Any thread may read it.
 */
public final class HeldTable {
    /** How far copying a segment's messages forward has got. They are copied in the order of their keys. */
    private record Progress(long segmentBase, Held.Key next) {}

    /** By queue and label. */
    private final Map<QueueKey, Map<Long, HeldTally>> tallies = new HashMap<>();

    /** Those that version 0.1.0 stored, which are in no index until retention has copied them forward. */
    private final NavigableMap<Held.Key, Held> listed = new ConcurrentSkipListMap<>();

    private Progress progress = new Progress(0, Held.Key.FIRST);
    private long lastPosition;

    HeldTable() {}

    public synchronized long count() {
        return all().mapToLong(HeldTally::count).sum();
    }

    public synchronized long count(QueueKey queue) {
        return in(queue).values().stream().mapToLong(HeldTally::count).sum();
    }

    public synchronized long count(QueueKey queue, long label) {
        HeldTally tally = in(queue).get(label);
        return tally == null ? 0 : tally.count();
    }

    public synchronized long bytes() {
        return all().mapToLong(HeldTally::bytes).sum();
    }

    public synchronized int releasedRanges() {
        return all().mapToInt(HeldTally::ranges).sum();
    }

    /** Whether it knows of no message, held or released. */
    public synchronized boolean isEmpty() {
        return tallies.isEmpty();
    }

    /** Those that the queue's held messages have. */
    public synchronized List<Long> labels(QueueKey queue) {
        return in(queue).keySet().stream()
                .filter(label -> count(queue, label) > 0)
                .toList();
    }

    /** The first offset from the key's on that its label has not released; {@link Long#MAX_VALUE} if there is none. */
    public synchronized long skipReleased(Held.Key key) {
        HeldTally tally = in(key.queue()).get(key.label());
        return tally == null ? Long.MAX_VALUE : tally.skipReleased(key.offset());
    }

    /** Whether the message of a held batch, or of a copy, has not been released. */
    public boolean isHeld(LogRecord record) throws UnreadableDataException {
        Held.Key key = Held.of(record).key();
        return record.isHeldInIndex() ? skipReleased(key) == key.offset() : listed.containsKey(key);
    }

    public NavigableMap<Held.Key, Held> listed() {
        return Collections.unmodifiableNavigableMap(listed);
    }

    /** The segments before this position have no message left that is not also in a later one. */
    public synchronized long firstPosition() {
        return progress.segmentBase;
    }

    /** The first of the segment's messages that has not been copied forward. */
    public synchronized Held.Key nextToCopy(long segmentBase) {
        return segmentBase == progress.segmentBase ? progress.next : Held.Key.FIRST;
    }

    /** Takes a held batch, or a copy of one. */
    synchronized void add(LogRecord record) throws UnreadableDataException {
        Held held = Held.of(record);
        lastPosition = held.position();
        if (!record.isHeldInIndex()) {
            list(held);
        } else if (record.type() == RecordType.KEPT) {
            listed.remove(held.key());
            progress =
                    new Progress(record.copiedFrom(), held.key().at(held.key().offset() + 1));
        } else {
            tally(held.key()).add(held);
        }
    }

    synchronized void release(QueueKey queue, HeldMutation.Span span) {
        Held.Key first = new Held.Key(queue, span.label(), span.from());
        listed.subMap(first, first.at(span.to())).clear();
        HeldTally tally = in(queue).get(span.label());
        if (tally != null) {
            tally.release(span, lastPosition);
        }
    }

    synchronized void releaseListed(QueueKey queue, long offset) {
        in(queue).forEach((label, tally) -> {
            Held was = listed.remove(new Held.Key(queue, label, offset));
            if (was != null) {
                tally.subtract(1, was.length());
            }
        });
    }

    synchronized void forgetBefore(long position) {
        progress = position > progress.segmentBase ? new Progress(position, Held.Key.FIRST) : progress;
        tallies.values().forEach(labels -> labels.values().removeIf(tally -> tally.forgetBefore(position)));
        tallies.values().removeIf(Map::isEmpty);
    }

    synchronized void dropTopic(long topicId) {
        tallies.keySet().removeIf(queue -> queue.topicId() == topicId);
        listed.keySet().removeIf(key -> key.queue().topicId() == topicId);
    }

    synchronized void writeListed(ByteBuf out) {
        Bytes.writeList(out, listed.values(), (held, to) -> {
            held.key().queue().write(to);
            Tables.writeNumbers(
                    to, held.key().offset(), held.key().label(), held.storedAtMs(), held.position(), held.length());
        });
    }

    /** This also counts them, since a snapshot of format 5 has nothing else. */
    synchronized void readListed(ByteBuf in) {
        for (int left = Bytes.readLength(in); left > 0; left--) {
            QueueKey queue = QueueKey.read(in);
            long offset = Bytes.readVarlong(in);
            Held.Key key = new Held.Key(queue, Bytes.readVarlong(in), offset);
            list(new Held(key, Bytes.readVarlong(in), Bytes.readVarlong(in), Bytes.readCount(in)));
        }
    }

    synchronized void write(ByteBuf out) {
        Tables.write(
                out,
                tallies,
                QueueKey::write,
                (labels, to) -> Tables.write(to, labels, Tables::writeNumber, HeldTally::write));
        progress.next.queue().write(out);
        Tables.writeNumbers(out, progress.next.label(), progress.next.offset(), progress.segmentBase, lastPosition);
    }

    synchronized void read(ByteBuf in) {
        tallies.putAll(Tables.read(in, QueueKey::read, from -> Tables.read(from, Bytes::readVarlong, HeldTally::read)));
        Held.Key next = new Held.Key(QueueKey.read(in), Bytes.readVarlong(in), Bytes.readVarlong(in));
        progress = new Progress(Bytes.readVarlong(in), next);
        lastPosition = Bytes.readVarlong(in);
    }

    private void list(Held held) {
        if (listed.put(held.key(), held) == null) {
            tally(held.key()).add(held);
        }
    }

    private HeldTally tally(Held.Key key) {
        return tallies.computeIfAbsent(key.queue(), queue -> new HashMap<>())
                .computeIfAbsent(key.label(), label -> new HeldTally());
    }

    private Map<Long, HeldTally> in(QueueKey queue) {
        return tallies.getOrDefault(queue, Map.of());
    }

    private Stream<HeldTally> all() {
        return tallies.values().stream().flatMap(labels -> labels.values().stream());
    }
}
