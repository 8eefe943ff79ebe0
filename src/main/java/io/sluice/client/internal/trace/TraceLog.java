package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.TraceBatch;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers entries, and sends them to the trace topic. Those that the brokers do not take soon are dropped. */
public final class TraceLog {
    private static final Logger LOG = LoggerFactory.getLogger(TraceLog.class);
    private static final ProducerSettings SENDING =
            new ProducerSettings(Compression.NONE, 3_000, 256 << 10, 4 << 20, 0, 0);

    private final Loop loop;
    private final String clientId;
    private final Dispatcher dispatcher;
    private final LogThrottle warning = new LogThrottle();
    private final TraceBatch batch = new TraceBatch();
    private boolean closing;

    /** {@code dispatchers} makes one that refuses sends once its second argument is true. */
    public TraceLog(Loop loop, String clientId, BiFunction<ProducerSettings, BooleanSupplier, Dispatcher> dispatchers) {
        this.loop = loop;
        this.clientId = clientId;
        this.dispatcher = dispatchers.apply(SENDING, () -> closing);
    }

    /** Completes when what was added has been sent, or dropped. */
    public Future<Void> flush() {
        Promise<Void> flushed = Promise.promise();
        // Entries and sends both come through the loop's mailbox, so each step queues behind them.
        loop.execute(() -> {
            send();
            loop.execute(() -> {
                closing = true;
                dispatcher.flush().onComplete(flushed);
            });
        });
        return flushed.future();
    }

    public void abort() {
        closing = true;
        dispatcher.abort();
    }

    /** From any thread. */
    void add(TraceEntry entry) {
        loop.execute(() -> append(entry.set(Field.CLIENT, clientId)));
    }

    private void append(TraceEntry entry) {
        if (batch.isEmpty()) {
            loop.after(TraceBatch.GATHER_MS, this::send);
        }
        batch.add(entry);
        if (batch.isFull()) {
            send();
        }
    }

    private void send() {
        Message message = batch.take();
        if (message != null) {
            dispatcher.send(message, false).subscribe().with(stored -> {}, this::warn);
        }
    }

    private void warn(Throwable failure) {
        if (!closing && warning.allows()) {
            LOG.warn("Traces are being dropped. {}", failure.getMessage());
        }
    }
}
