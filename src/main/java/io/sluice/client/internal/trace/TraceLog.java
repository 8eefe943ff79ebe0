package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers entries, and sends them to the trace topic. Those that the brokers do not take soon are dropped. */
public final class TraceLog {
    private static final Logger LOG = LoggerFactory.getLogger(TraceLog.class);
    private static final ProducerSettings SENDING =
            new ProducerSettings(Compression.NONE, 3_000, 256 << 10, 4 << 20, 0, 0);
    private static final long GATHER_MS = 200;
    private static final int BODY_LENGTH = 64 << 10;

    /** Even at three bytes each, they fit a message's attributes. */
    private static final int KEYS_LENGTH = 8_000;

    private final Loop loop;
    private final String clientId;
    private final Dispatcher dispatcher;
    private final LogThrottle warning = new LogThrottle();
    private final StringBuilder body = new StringBuilder();
    private final Set<String> keys = new LinkedHashSet<>();
    private int keysLength;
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
        if (body.isEmpty()) {
            loop.after(GATHER_MS, this::send);
        }
        entry.appendTo(body);
        for (String key : List.of(entry.text(Field.ID), entry.text(Field.KEY))) {
            keysLength += !key.isEmpty() && keys.add(key) ? key.length() + 1 : 0;
        }
        if (body.length() >= BODY_LENGTH || keysLength >= KEYS_LENGTH) {
            send();
        }
    }

    private void send() {
        if (!keys.isEmpty()) { // otherwise nothing could find them
            Message message =
                    Message.to(Names.TRACES).key(String.join(" ", keys)).body(body.toString());
            dispatcher.send(message, false).subscribe().with(stored -> {}, this::warn);
        }
        body.setLength(0);
        keys.clear();
        keysLength = 0;
    }

    private void warn(Throwable failure) {
        if (!closing && warning.allows()) {
            LOG.warn("Traces are being dropped. {}", failure.getMessage());
        }
    }
}
