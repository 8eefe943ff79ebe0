package io.sluice.broker.lease;

import io.sluice.store.state.Lease;
import io.sluice.store.state.LeaseChange;
import io.sluice.store.state.Ranges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How far a {@link SharedQueue} has read, and which messages before that are not done. It keeps no message. */
final class UnacknowledgedSet {
    /** How often each has failed, by offset. */
    private final NavigableMap<Long, Integer> failures = new TreeMap<>();

    /** Those that were leased or done before this queue was granted, and that reading passes over. */
    private final Ranges inherited = new Ranges();

    private long next;

    UnacknowledgedSet(long offset) {
        this.next = offset;
    }

    /** Takes over from the log, and returns the leases that still count. */
    Map<Long, Lease> inherit(LeaseChange stored) {
        Map<Long, Lease> leases = new TreeMap<>(stored.leases()).tailMap(next);
        stored.done().forEach(inherited::add);
        leases.forEach((offset, lease) -> {
            inherited.add(offset, offset + 1);
            failures.put(offset, lease.failures());
        });
        readTo(next);
        return leases;
    }

    long next() {
        return next;
    }

    void readTo(long offset) {
        next = inherited.skip(offset);
    }

    /** Returns false if the message is not new after all. */
    boolean add(long offset, int failed) {
        return inherited.skip(offset) == offset && failures.putIfAbsent(offset, failed) == null;
    }

    int size() {
        return failures.size();
    }

    int failures(long offset) {
        return Objects.requireNonNull(failures.get(offset));
    }

    /** Returns how often it has failed now. */
    int fail(long offset) {
        return failures.merge(offset, 1, Integer::sum);
    }

    /** The lowest offset that is not done. */
    long first() {
        return failures.isEmpty() ? next : Math.min(next, failures.firstKey());
    }

    /**
     * Returns the runs of done messages around these, as in {@link LeaseChange}. They include their neighbours, which
     * makes up for what a filter has passed over, and for a write that failed.
     */
    Map<Long, Long> finish(List<Long> offsets) {
        offsets.forEach(failures::remove);
        Map<Long, Long> runs = new HashMap<>(Map.of(0L, first()));
        for (long offset : offsets) {
            if (offset >= next) {
                runs.put(offset, offset + 1);
            } else {
                long from = Objects.requireNonNullElse(failures.lowerKey(offset), -1L) + 1;
                runs.put(from, Math.min(next, Objects.requireNonNullElse(failures.higherKey(offset), next)));
            }
        }
        return runs;
    }

    /** The offsets above that one, in order. */
    Stream<Long> after(long offset) {
        return failures.tailMap(offset, false).keySet().stream();
    }

    boolean has(long offset) {
        return failures.containsKey(offset);
    }
}
