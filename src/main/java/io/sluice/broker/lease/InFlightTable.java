package io.sluice.broker.lease;

import io.sluice.heap.HeapLimit;
import io.sluice.store.state.Lease;
import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The loans that are out on one broker, for the lenders' event loop. */
final class InFlightTable {
    static final int MAX_LOANS = HeapLimit.LEASES.max();

    /**
     * One message that is out.
     *
     * @param pop null unless it went to a RocketMQ pop
     */
    record Entry(
            SharedQueue line,
            long id,
            long offset,
            @Nullable Popped pop,
            long timer) {}

    /** {@code atMs} is when the message was first popped. */
    record Popped(PopTerms terms, String atMs) {}

    private final Vertx vertx;
    private final Map<Long, Entry> entries = new HashMap<>();

    /** It starts at random, so that a receipt from before a restart names no other loan. */
    private int lastSerial = new SecureRandom().nextInt();

    InFlightTable(Vertx vertx) {
        this.vertx = vertx;
    }

    int size() {
        return entries.size();
    }

    long newId(int queue, long offset) {
        long id;
        do {
            id = MessageLeases.idOf(queue, offset, ++lastSerial & Integer.MAX_VALUE);
        } while (id == Lease.NOBODY || entries.containsKey(id));
        return id;
    }

    /** If the loan is not ended in time, it lapses. */
    void lend(long id, SharedQueue line, long offset, @Nullable Popped pop, long timeoutMs) {
        long timer =
                vertx.setTimer(Math.max(1, timeoutMs), late -> line.lapse(Objects.requireNonNull(entries.remove(id))));
        entries.put(id, new Entry(line, id, offset, pop, timer));
    }

    /** Null if no such loan is out in that group and topic. */
    @Nullable
    Entry end(long id, String group, long topicId) {
        Entry entry = entries.get(id);
        if (entry == null || !entry.line().belongsTo(group, topicId)) {
            return null;
        }
        cancel(id);
        return entry;
    }

    void cancel(long id) {
        Entry entry = entries.remove(id);
        if (entry != null) {
            vertx.cancelTimer(entry.timer());
        }
    }
}
