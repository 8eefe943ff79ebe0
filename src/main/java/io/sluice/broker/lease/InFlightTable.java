package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.heap.HeapLimit;
import io.sluice.store.state.Lease;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The leases that are out on one event loop. They lapse by the broker's clock. */
final class InFlightTable {

    /** The clock may be set, so it is read at least this often while any lease is out. */
    private static final long MAX_SLEEP_MS = 250;

    /**
     * One message that is out.
     *
     * @param pop null unless it went to a RocketMQ consumer
     */
    record Entry(
            QueueLeases owner,
            long id,
            long offset,
            @Nullable Popped pop,
            long untilMs) {}

    /** {@code atMs} is when the message was first popped. */
    record Popped(PopTerms terms, String atMs) {}

    private final Fetcher fetcher;
    private final AtomicInteger leased;
    private final Map<Long, Entry> entries = new HashMap<>();
    private final NavigableSet<Entry> byDeadline =
            new TreeSet<>(Comparator.comparingLong(Entry::untilMs).thenComparingLong(Entry::id));

    /** It starts at random, so that a receipt from before a restart names no other lease. */
    private int lastSerial = new SecureRandom().nextInt();

    private long wakesAtMs = Long.MAX_VALUE;
    private Runnable cancelWake = () -> {};

    /** {@code leased} counts those of the whole broker. */
    InFlightTable(Fetcher fetcher, AtomicInteger leased) {
        this.fetcher = fetcher;
        this.leased = leased;
    }

    /** How many more the broker may have out. */
    int room() {
        return HeapLimit.LEASES.max() - leased.get();
    }

    long newId(int queue, long offset) {
        long id;
        do {
            id = MessageLeases.idOf(queue, offset, ++lastSerial & Integer.MAX_VALUE);
        } while (id == Lease.NOBODY || entries.containsKey(id));
        return id;
    }

    /** If the lease is not ended in time, it lapses. */
    void add(Entry entry) {
        cancel(entry.id());
        entries.put(entry.id(), entry);
        byDeadline.add(entry);
        leased.incrementAndGet();
        if (entry.untilMs() < wakesAtMs) {
            sleep();
        }
    }

    /** Null if no such lease is out in that group and topic. */
    @Nullable
    Entry end(long id, String group, long topicId) {
        Entry entry = entries.get(id);
        if (entry == null || !entry.owner().belongsTo(group, topicId)) {
            return null;
        }
        cancel(id);
        return entry;
    }

    void cancel(long id) {
        Entry entry = entries.remove(id);
        if (entry != null) {
            byDeadline.remove(entry);
            leased.decrementAndGet();
        }
    }

    private void sleep() {
        cancelWake.run();
        wakesAtMs = Long.MAX_VALUE;
        if (!byDeadline.isEmpty()) {
            long nowMs = fetcher.nowMs();
            wakesAtMs = Math.min(byDeadline.first().untilMs(), nowMs + MAX_SLEEP_MS);
            cancelWake = fetcher.after(wakesAtMs - nowMs, this::lapse);
        }
    }

    private void lapse() {
        try {
            long nowMs = fetcher.nowMs();
            while (!byDeadline.isEmpty() && byDeadline.first().untilMs() <= nowMs) {
                Entry late = byDeadline.first();
                cancel(late.id());
                late.owner().lapse(late);
            }
        } finally {
            sleep();
        }
    }
}
