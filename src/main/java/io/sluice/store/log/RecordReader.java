package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.index.Extent;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.state.OffsetRange;
import io.sluice.store.state.Undecided;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads messages that are named by something other than a queue's offset. Any thread may use it; it may block. */
public final class RecordReader {
    private final Recovered log;
    private final RecordIndex index;

    RecordReader(Recovered log, RecordIndex index) {
        this.log = log;
        this.index = index;
    }

    /**
     * The batch that has the message with this position, on the heap. Null if there is none, or it is damaged or no
     * longer retained. A client may name any number, so only the index is believed.
     */
    public @Nullable LogRecord batchWith(long position) throws IOException {
        Segment segment = log.segments().containing(position);
        try (RecordFiles files = new RecordFiles(log)) {
            Extent extent = segment == null ? null : index.batchAround(segment, position);
            LogRecord batch = extent == null ? null : files.read(extent, "a batch of messages");
            if (batch == null || position - batch.position() >= batch.count()) {
                return null;
            }
            long offset = batch.firstOffset() + position - batch.position();
            OffsetRange range = log.state().queues().range(batch.queue());
            return offset >= range.min() && offset < range.max() ? batch : null;
        } catch (NoSuchFileException expired) {
            return null;
        }
    }

    /** The record of an undecided transaction, on the heap. Null if it has been decided, or is damaged. */
    public @Nullable LogRecord prepared(long id) throws IOException {
        while (true) {
            Undecided transaction = log.state().transactions().find(id);
            try (RecordFiles files = new RecordFiles(log)) {
                return transaction == null ? null : Keeper.read(files, transaction);
            } catch (NoSuchFileException e) {
                if (Objects.equals(transaction, log.state().transactions().find(id))) {
                    throw e;
                }
            }
        }
    }
}
