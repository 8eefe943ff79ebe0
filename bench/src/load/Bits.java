package load;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** A thread-safe set of sequence numbers. */
final class Bits {
    private final AtomicLongArray words;
    private final AtomicLong count = new AtomicLong();

    Bits(long capacity) {
        words = new AtomicLongArray(Math.toIntExact(capacity / 64 + 1));
    }

    /** Returns false if the number was already there. */
    boolean add(long number) {
        long bit = 1L << number;
        if ((words.getAndAccumulate((int) (number >>> 6), bit, (a, b) -> a | b) & bit) != 0) {
            return false;
        }
        count.incrementAndGet();
        return true;
    }

    boolean contains(long number) {
        return (words.get((int) (number >>> 6)) & 1L << number) != 0;
    }

    long count() {
        return count.get();
    }

    long countMissingFrom(Bits other) {
        long missing = 0;
        for (int i = 0; i < words.length(); i++) {
            missing += Long.bitCount(words.get(i) & ~other.words.get(i));
        }
        return missing;
    }
}
