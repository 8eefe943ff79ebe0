package io.sluice.client.internal.trace;

import io.sluice.model.Attributes;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One delivery, from when the application gets it until it is answered. Thread-safe. */
public final class Handling {
    private static final int SUCCESS = 0;
    private static final int EXCEPTION = 2;

    private final Tracing tracing;
    private final String group;
    private final String topic;
    private final Attributes message;
    private final String call = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final long beganMs = MonotonicClock.nowMs();
    private Spans.@Nullable Incoming incoming;
    private boolean ended;

    Handling(Tracing tracing, String group, String topic, Attributes message, int attempt) {
        this.tracing = tracing;
        this.group = group;
        this.topic = topic;
        this.message = message;
        tracing.finish(entry(TraceEntry.Type.DELIVERY).set(Field.RETRIES, attempt - 1), null);
    }

    /** Calls the application, here and now, with the delivery's span as the current one. */
    public void within(Runnable task) {
        Spans.Incoming begun = beginSpan();
        if (begun == null) {
            task.run();
        } else {
            begun.within(task);
        }
    }

    public synchronized void end(@Nullable Throwable failure) {
        ended = true;
        if (incoming != null) {
            incoming.span().end(failure);
        }
        tracing.finish(
                entry(TraceEntry.Type.RESULT)
                        .set(Field.TOOK_MS, MonotonicClock.nowMs() - beganMs)
                        .set(Field.RESULT, failure == null ? SUCCESS : EXCEPTION),
                failure);
    }

    private synchronized Spans.@Nullable Incoming beginSpan() {
        Spans spans = tracing.spans();
        incoming = spans == null || ended ? null : spans.handling(group, topic, message);
        return incoming;
    }

    private TraceEntry entry(TraceEntry.Type type) {
        return Tracing.begin(type, group, topic, message.key())
                .set(Field.ID, message.id())
                .set(Field.CALL, call);
    }
}
