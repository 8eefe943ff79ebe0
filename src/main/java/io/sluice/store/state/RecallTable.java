package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.store.state.RecallMutation.Recall;
import io.sluice.wire.Bytes;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The delayed messages that are to be dropped when they come due. Any thread may read it. */
public final class RecallTable {

    private static final Comparator<Recall> SOONEST_FIRST = Comparator.comparingLong(Recall::dueMs)
            .thenComparingLong(Recall::topicId)
            .thenComparing(Recall::messageId);

    private final NavigableSet<Recall> recalls = new ConcurrentSkipListSet<>(SOONEST_FIRST);

    private final Shares shares = new Shares(HeapLimit.RECALLS);

    RecallTable() {}

    public Shares shares() {
        return shares;
    }

    /** Whoever recalled it. */
    public boolean has(Recall recall) {
        return recalls.contains(recall);
    }

    public boolean hasAny(long dueMs, long topicId) {
        Recall next = recalls.ceiling(new Recall(dueMs, topicId, ""));
        return next != null && next.dueMs() == dueMs && next.topicId() == topicId;
    }

    public boolean hasAnyBefore(long timeMs) {
        return !before(timeMs).isEmpty();
    }

    void add(Recall recall) {
        if (recalls.add(recall)) {
            shares.add(recall.claim());
        }
    }

    void forgetBefore(long timeMs) {
        before(timeMs).forEach(this::remove);
    }

    void dropTopic(long topicId) {
        recalls.stream().filter(recall -> recall.topicId() == topicId).toList().forEach(this::remove);
    }

    void write(ByteBuf out) {
        Bytes.writeList(out, recalls, Recall::write);
    }

    void read(ByteBuf in, boolean hasUsers) {
        Bytes.readList(in, Integer.MAX_VALUE, from -> Recall.read(from, hasUsers))
                .forEach(this::add);
    }

    private void remove(Recall recall) {
        recalls.remove(recall);
        shares.remove(recall.claim());
    }

    private Set<Recall> before(long timeMs) {
        return recalls.headSet(new Recall(timeMs, Long.MIN_VALUE, ""));
    }
}
