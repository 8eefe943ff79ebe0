package io.sluice.broker.find;

import io.sluice.broker.api.StoredMessage;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.LogSearch;
import io.sluice.wire.batch.BatchCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * A broker's answer to a {@link Lookup}.
 *
 * @param position where to go on
 * @param more whether it stopped before the end, which it may do without having found anything
 */
public record Findings(List<Found> messages, long position, boolean more) {
    /** {@code position} is the message's own, and {@code sender} the host that it came from. */
    public record Found(int queue, long position, String sender, StoredMessage message) {}

    /** Collects them for one lookup. */
    static final class Collector implements Finder.Sink {
        private static final int MAX_BYTES = 1 << 20;

        private final List<Found> messages = new ArrayList<>();
        private long bytes;

        @Override
        public boolean add(LogRecord batch, BatchCursor cursor) {
            if (bytes >= MAX_BYTES) {
                return false;
            }
            StoredMessage message = StoredMessage.at(cursor, batch.firstOffset(), batch.storeTimeMs());
            String sender = batch.sender().getAddress().getHostAddress();
            messages.add(new Found(batch.queue().queue(), batch.position() + cursor.index(), sender, message));
            // A body that could not be expanded may have cost as much work as the largest one.
            bytes += message.bodyError() != null ? MAX_BYTES : message.sizeBytes();
            return true;
        }

        Findings until(LogSearch.Stop stop) {
            return new Findings(messages, stop.position(), stop.more());
        }
    }
}
