package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.spi.ClientListener;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.Attributes;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One delivery, from when the application gets it until it is answered. Thread-safe. */
public final class Handling {
    private static final int SUCCESS = 0;
    private static final int EXCEPTION = 2;

    private final Tracing tracing;
    private final String group;
    private final String topic;
    private final Supplier<Attributes> message;
    private final long call = ThreadLocalRandom.current().nextLong();
    private final long beganNs = System.nanoTime();
    private ClientTracer.@Nullable Span span;
    private boolean ended;

    Handling(Tracing tracing, String group, String topic, Supplier<Attributes> message, int attempt) {
        this.tracing = tracing;
        this.group = group;
        this.topic = topic;
        this.message = message;
        tracing.listeners()
                .tell(listener -> listener.onDelivered(tracing.bareName().apply(group), topic, attempt));
        if (tracing.log() != null) {
            tracing.finish(entry(TraceEntry.Type.DELIVERY).set(Field.RETRIES, attempt - 1), null);
        }
    }

    /** Calls the application, here and now, with the delivery's span as the current one. */
    public void within(Runnable task) {
        ClientTracer.Span begun = beginSpan();
        if (begun == null) {
            task.run();
        } else {
            begun.within(task);
        }
    }

    public synchronized void end(ClientListener.Outcome outcome, @Nullable Throwable failure) {
        long tookNs = System.nanoTime() - beganNs;
        ended = true;
        tracing.listeners()
                .tell(listener -> listener.onAnswered(tracing.bareName().apply(group), topic, tookNs, outcome));
        ClientTracer.Span begun = span;
        if (begun != null) {
            Callers.guard(() -> begun.end(failure));
        }
        if (tracing.log() != null) {
            tracing.finish(
                    entry(TraceEntry.Type.RESULT)
                            .set(Field.TOOK_MS, TimeUnit.NANOSECONDS.toMillis(tookNs))
                            .set(Field.RESULT, failure == null ? SUCCESS : EXCEPTION),
                    failure);
        }
    }

    private synchronized ClientTracer.@Nullable Span beginSpan() {
        ClientTracer tracer = tracing.tracer();
        span = tracer == null || ended
                ? null
                : Tracing.guarded(() -> tracer.beginDelivery(
                        group, topic, message.get().id(), message.get().properties()));
        return span;
    }

    private TraceEntry entry(TraceEntry.Type type) {
        return Tracing.begin(type, group, topic, message.get().key())
                .set(Field.ID, message.get().id())
                .set(Field.CALL, Long.toHexString(call));
    }
}
