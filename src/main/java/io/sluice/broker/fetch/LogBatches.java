package io.sluice.broker.fetch;

import io.sluice.broker.api.QueuedBatch;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.Batch;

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
}
