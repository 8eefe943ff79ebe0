package io.sluice.store.log;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The groups that the state does not show yet: those in flight, which are written and wait for the high watermark, and
 * the open one after them. Only the writer thread uses it.
 */
final class StagedGroups implements AutoCloseable {
    /** Oldest first. The last is the open one. */
    private final Deque<WriteGroup> groups = new ArrayDeque<>();

    private final Deque<WriteGroup> spare = new ArrayDeque<>();
    private long settled;

    StagedGroups() {
        groups.add(new WriteGroup());
    }

    WriteGroup open() {
        return groups.getLast();
    }

    int inFlight() {
        return groups.size() - 1;
    }

    boolean isEmpty() {
        return inFlight() == 0 && open().sizeBytes() == 0;
    }

    /** How many groups have had their outcome. */
    long settled() {
        return settled;
    }

    /** What {@link #settled} will be once all that is staged has had its outcome. */
    long begun() {
        return settled + inFlight() + (open().sizeBytes() > 0 ? 1 : 0);
    }

    /** The open group is now in flight, and an empty one follows it. */
    void advance() {
        groups.add(spare.isEmpty() ? new WriteGroup() : spare.pop());
    }

    /** It is the open one if none is in flight. */
    WriteGroup oldest() {
        return groups.getFirst();
    }

    void settleOldest() {
        oldest().clear();
        settled++;
        if (inFlight() > 0) {
            spare.push(groups.removeFirst());
        }
    }

    /** The answer of the newest group that has one. */
    <T> @Nullable T newest(Function<WriteGroup, @Nullable T> lookUp) {
        T found = lookUp.apply(open());
        if (found == null && inFlight() > 0) {
            for (WriteGroup group : groups) {
                T later = lookUp.apply(group);
                found = later != null ? later : found;
            }
        }
        return found;
    }

    int sum(ToIntFunction<WriteGroup> count) {
        int sum = 0;
        for (WriteGroup group : groups) {
            sum += count.applyAsInt(group);
        }
        return sum;
    }

    boolean any(Predicate<WriteGroup> test) {
        return sum(group -> test.test(group) ? 1 : 0) > 0;
    }

    @Override
    public void close() {
        groups.forEach(WriteGroup::close);
        spare.forEach(WriteGroup::close);
    }
}
