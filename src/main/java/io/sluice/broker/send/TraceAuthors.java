package io.sluice.broker.send;

import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Marks traces with the user that sent them. A trace is a client's own word, which the broker cannot check: RocketMQ's
 * name topics and groups without their namespace. With the mark, nobody can pass one off as another user's.
 */
public final class TraceAuthors {
    /** The property that has the user's name. Whatever a client puts there is replaced. */
    public static final String PROPERTY = "TRACE_USER";

    private TraceAuthors() {}

    /** Without access control there is no user, and the batch stays as it is. */
    static Batch mark(Batch traces, @Nullable String user) {
        if (user == null) {
            return traces;
        }
        BatchBuilder marked = new BatchBuilder();
        for (BatchCursor trace = traces.cursor(); trace.next(); ) {
            Attributes was = trace.attributes();
            marked.add(was.with(was.attempts(), Map.of(PROPERTY, user)), trace.storedBody(), trace.bodyCompression());
        }
        return marked.buildOnHeap(Compression.NONE);
    }
}
