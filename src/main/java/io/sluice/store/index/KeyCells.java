package io.sluice.store.index;

import io.sluice.model.Limits;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Which of a segment's batches have which keys and ids. A cell is one long:
 *
 * <pre>
 * | hash of the topic's id and the term (40 bits) | the batch's number in the segment (24 bits) |
 * </pre>
 *
 * A delayed message has one cell, for its recall: all 64 bits are a hash of its topic, due time and id.
 *
 * <p>Cells are only appended, which is all that the writer pays for; a search in memory looks at each. One thread adds,
 * and any may read.
 */
final class KeyCells {
    static final int SIZE_BYTES = Long.BYTES;

    private static final int BATCH_BITS = 24;
    private static final long BATCH_MASK = (1L << BATCH_BITS) - 1;
    private static final int BUCKET_BITS = 12;
    private static final int CHUNK_CELLS = 4096;

    /** A batch with more terms gets the term {@link #ANY} instead of the rest, and is read by every search. */
    private static final int MAX_PER_BATCH = 2 * Limits.MAX_BATCH_MESSAGES;

    private static final long ANY = 0;

    private volatile long[][] chunks = new long[1][];
    private volatile int size;

    /** Runs ahead of the size while a batch is being added. */
    private int filled;

    void add(LogRecord batch, int number) {
        long topicId = batch.queue().topicId();
        int last = filled + MAX_PER_BATCH;
        LongConsumer add = term -> {
            if (filled <= last) {
                append(prefix(topicId, filled < last ? term : ANY) | number);
            }
        };
        SearchTerms.forEach(batch.batch(), add, add);
        size = filled;
    }

    void addTimer(LogRecord timer) {
        long topicId = timer.queue().topicId();
        long dueMs = timer.dueMs();
        SearchTerms.forEach(timer.batch(), key -> {}, id -> append(timerCell(topicId, dueMs, id)));
        size = filled;
    }

    static long timerCell(long topicId, long dueMs, long idTerm) {
        return SearchTerms.mix(SearchTerms.mix(idTerm, dueMs), topicId);
    }

    boolean has(long cell) {
        for (int i = size - 1; i >= 0; i--) {
            if (get(i) == cell) {
                return true;
            }
        }
        return false;
    }

    /** The same, in cells that are {@link #inBuckets}. */
    static boolean has(Rows<Long> cells, long cell) throws IOException {
        for (int i = cells.first(other -> bucket(other) >= bucket(cell));
                i < cells.size() && bucket(cells.get(i)) == bucket(cell);
                i++) {
            if (cells.get(i) == cell) {
                return true;
            }
        }
        return false;
    }

    int size() {
        return size;
    }

    /** The numbers of the batches that may have the term. */
    BitSet find(long topicId, long term) {
        long exact = prefix(topicId, term);
        long any = prefix(topicId, ANY);
        BitSet numbers = new BitSet();
        for (int i = size - 1; i >= 0; i--) {
            long cell = get(i);
            if ((cell & ~BATCH_MASK) == exact || (cell & ~BATCH_MASK) == any) {
                numbers.set((int) (cell & BATCH_MASK));
            }
        }
        return numbers;
    }

    /** The same, in cells that are {@link #inBuckets}. */
    static BitSet find(Rows<Long> cells, long topicId, long term) throws IOException {
        BitSet numbers = new BitSet();
        for (long prefix : List.of(prefix(topicId, term), prefix(topicId, ANY))) {
            int bucket = bucket(prefix);
            int end = cells.first(cell -> bucket(cell) > bucket);
            for (int i = cells.first(cell -> bucket(cell) >= bucket); i < end; i++) {
                long cell = cells.get(i);
                if ((cell & ~BATCH_MASK) == prefix) {
                    numbers.set((int) (cell & BATCH_MASK));
                }
            }
        }
        return numbers;
    }

    /** Ordered by their first bits only. That takes two passes and no comparison, and leaves a bucket about a page. */
    long[] inBuckets() {
        long[] ordered = new long[size];
        int[] starts = new int[(1 << BUCKET_BITS) + 1];
        for (int i = 0; i < ordered.length; i++) {
            starts[bucket(get(i)) + 1]++;
        }
        for (int bucket = 1; bucket < starts.length; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
        for (int i = 0; i < ordered.length; i++) {
            long cell = get(i);
            ordered[starts[bucket(cell)]++] = cell;
        }
        return ordered;
    }

    private long get(int index) {
        return chunks[index / CHUNK_CELLS][index % CHUNK_CELLS];
    }

    private void append(long cell) {
        int chunk = filled / CHUNK_CELLS;
        if (filled % CHUNK_CELLS == 0) {
            long[][] all = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
            all[chunk] = new long[CHUNK_CELLS];
            chunks = all;
        }
        chunks[chunk][filled++ % CHUNK_CELLS] = cell;
    }

    private static long prefix(long topicId, long term) {
        return SearchTerms.mix(term, topicId) & ~BATCH_MASK;
    }

    private static int bucket(long cell) {
        return (int) (cell >>> (Long.SIZE - BUCKET_BITS));
    }
}
