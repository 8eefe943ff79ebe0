package io.sluice.broker.fetch;

import io.sluice.store.format.LogRecord;
import io.sluice.store.log.Fetched;
import java.util.List;

/**
 * The part of a read that is old enough to be delivered. It shares the read's memory.
 *
 * @param waitMs until the first batch that was left out is old enough; 0 if none was
 */
public record Ripe(Fetched fetched, long waitMs) {
    public static Ripe of(Fetched all, long delayMs) {
        List<LogRecord> batches = all.batches();
        long nowMs = delayMs == 0 ? 0 : System.currentTimeMillis();
        for (int i = 0; delayMs > 0 && i < batches.size(); i++) {
            long waitMs = batches.get(i).storeTimeMs() + delayMs - nowMs;
            if (waitMs > 0) {
                long next = Math.max(all.fromOffset(), batches.get(i).firstOffset());
                return new Ripe(
                        new Fetched(batches.subList(0, i), all.fromOffset(), next, all.range(), all.memory()), waitMs);
            }
        }
        return new Ripe(all, 0);
    }
}
