package io.sluice.broker.lease;

import io.sluice.heap.HeapLimit;
import io.sluice.store.state.Lease;
import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The loans that are out on one broker, for the lenders' event loop. */
final class Ledger {
    static final int MAX_LOANS = HeapLimit.LEASES.max();

    /** One message that is out. */
    record Entry(Line line, long offset, long timer) {}

    private final Vertx vertx;
    private final Map<Long, Entry> entries = new HashMap<>();

    /** It starts at random, so that a receipt from before a restart names no other loan. */
    private long lastId = new SecureRandom().nextLong();

    Ledger(Vertx vertx) {
        this.vertx = vertx;
    }

    int size() {
        return entries.size();
    }

    long newId() {
        return ++lastId == Lease.NOBODY ? ++lastId : lastId;
    }

    /** If the loan is not ended in time, it lapses. */
    void lend(long id, Line line, long offset, long timeoutMs) {
        long timer = vertx.setTimer(Math.max(1, timeoutMs), late -> {
            entries.remove(id);
            line.lapse(offset);
        });
        entries.put(id, new Entry(line, offset, timer));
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
