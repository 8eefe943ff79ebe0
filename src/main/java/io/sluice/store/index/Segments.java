package io.sluice.store.index;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log's segments, oldest first. There is always at least one. Any thread may use it. */
public final class Segments {
    private volatile List<Segment> all;

    public Segments(List<Segment> segments) {
        all = List.copyOf(segments);
    }

    /** A list that does not change. */
    public List<Segment> all() {
        return all;
    }

    public Segment last() {
        List<Segment> now = all;
        return now.get(now.size() - 1);
    }

    /** Null if the position is before the first; one past the end counts as the last one's. */
    public @Nullable Segment containing(long position) {
        List<Segment> now = all;
        int found = Collections.binarySearch(
                now, Segment.sealed(position, position, false), Comparator.comparingLong(Segment::base));
        int index = found >= 0 ? found : -found - 2;
        return index < 0 ? null : now.get(index);
    }

    public long sizeBytes() {
        List<Segment> now = all;
        return now.get(now.size() - 1).end() - now.get(0).base();
    }

    public long snapshotsAfter(Segment segment) {
        return all.stream()
                .filter(later -> later.base() > segment.base() && later.hasSnapshot())
                .count();
    }

    public boolean isRemoved(Segment segment) {
        return segment.base() < all.get(0).base();
    }

    public synchronized void add(Segment segment) {
        List<Segment> longer = new ArrayList<>(all);
        longer.add(segment);
        all = List.copyOf(longer);
    }

    public synchronized void removeOldest() {
        all = List.copyOf(all.subList(1, all.size()));
    }

    public interface Attempt<T> {
        T run() throws IOException;
    }

    /** Retention takes a segment off the list before it deletes it, so a second attempt looks elsewhere. */
    public <T> T despiteRetention(Attempt<T> attempt) throws IOException {
        while (true) {
            Segment oldest = all().get(0);
            try {
                return attempt.run();
            } catch (NoSuchFileException e) {
                if (!isRemoved(oldest)) {
                    throw e;
                }
            }
        }
    }
}
