package io.sluice.broker.fetch;

import io.sluice.broker.api.QueuedBatch;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;

/** Turns log records into the API's batches. */
public final class LogBatches {
    private LogBatches() {}

    public static QueuedBatch of(LogRecord record) {
        return of(record, record.batch());
    }

    /** For a half message, whose batch is not all of its record's payload. */
    public static QueuedBatch of(LogRecord record, Batch batch) {
        return new QueuedBatch(
                record.queue().queue(),
                record.firstOffset(),
                record.position(),
                record.storeTimeMs(),
                record.sender(),
                record.committedTransaction(),
                batch);
    }

    /** The batch's message at that position. A retry is shown in queue 0, as in its group's retry topic. */
    public static QueuedMessage messageAt(LogRecord batch, long position) {
        BatchCursor cursor = batch.batch().cursor();
        for (long at = batch.position(); at <= position; at++) {
            cursor.next();
        }
        QueuedMessage message = of(batch).messageAt(cursor);
        return batch.queue().isOrdinary() ? message : message.at(0, message.offset());
    }
}
