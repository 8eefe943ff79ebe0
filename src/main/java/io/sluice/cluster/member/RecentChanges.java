package io.sluice.cluster.member;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.thread.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest changes to this node's copy of the catalog, for followers and for callers that wait. Thread-safe. */
final class RecentChanges implements CatalogStore.Follower {
    /** Counting each change and each of its topics. A node that is further behind takes a snapshot. */
    private static final int MAX_RECORDS = 5000;

    private final Deque<Change> changes = new ArrayDeque<>();
    private long index;
    private int records;

    RecentChanges(Catalog start) {
        index = start.index();
    }

    @Override
    public synchronized void onChange(Catalog after, Change change) {
        if (after.index() == index + 1) {
            changes.addLast(change);
            records += weight(change);
        } else {
            changes.clear();
            records = 0;
        }
        while (records > MAX_RECORDS && changes.size() > 1) {
            records -= weight(changes.removeFirst());
        }
        index = after.index();
        notifyAll();
    }

    /** Returns whether the copy has reached that index in time. */
    synchronized boolean await(long wanted, long timeoutMs) {
        return Threads.await(this, () -> index >= wanted, timeoutMs);
    }

    /** Null if some are no longer kept. */
    synchronized @Nullable List<Change> after(long known) {
        if (index - known > changes.size()) {
            return null;
        }
        Deque<Change> missed = new ArrayDeque<>();
        for (Iterator<Change> newest = changes.descendingIterator(); missed.size() < index - known; ) {
            missed.addFirst(newest.next());
        }
        return List.copyOf(missed);
    }

    private static int weight(Change change) {
        return 1 + change.topics().size();
    }
}
