package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reports a client's messages to its tracer, its listeners and the trace topic, if it has them. Any thread may call it.
 *
 * @param bareName takes the namespace off a name
 */
public record Tracing(
        @Nullable ClientTracer tracer,
        Listeners listeners,
        @Nullable TraceLog log,
        UnaryOperator<String> bareName) {
    private static final ClientTracer.Caller UNTRACED = (topic, properties) -> null;

    /** To be asked on the application's thread, in its call of the producer. */
    public ClientTracer.Caller caller() {
        return tracer == null ? UNTRACED : tracer.caller();
    }

    /** {@code group} is a transaction's, or empty. A send that fails has no id, so only its key can find it. */
    public <T> Uni<T> sending(
            ClientTracer.Caller caller,
            Message message,
            String group,
            Function<Message, Uni<T>> send,
            Function<T, String> idOf) {
        if (!isOn()) {
            return send.apply(message);
        }
        return Uni.createFrom().deferred(() -> {
            long beganNs = System.nanoTime();
            Map<String, String> carried = new LinkedHashMap<>();
            ClientTracer.Span span = guarded(() -> caller.beginSend(message.topic(), carried::put));
            TraceEntry entry = log == null
                    ? null
                    : begin(TraceEntry.Type.SEND, group, message.topic(), message.key())
                            .set(Field.TAG, message.tag())
                            .set(Field.BODY_BYTES, message.body().length);
            Uni<T> sent = send.apply(with(carried, message)).onTermination().invoke((result, failure, cancelled) -> {
                onSent(message.topic(), System.nanoTime() - beganNs, cancelled ? cancellation() : failure);
                if (span != null) {
                    Callers.guard(() -> span.end(failure));
                }
                if (entry != null && !cancelled) {
                    finish(entry.set(Field.ID, result == null ? null : idOf.apply(result)), failure);
                }
            });
            return span == null ? sent : sent.emitOn(span::within);
        });
    }

    /** Returns the task to run if the broker accepts the outcome. */
    public Runnable deciding(PreparedMessage prepared, boolean commit, boolean fromCheck) {
        TraceEntry entry = begin(TraceEntry.Type.VERDICT, prepared.group(), prepared.topic(), prepared.key())
                .set(Field.ID, prepared.messageId())
                .set(Field.BROKER, prepared.broker())
                .set(Field.VERDICT, commit ? TraceEntry.COMMITTED : TraceEntry.ROLLED_BACK)
                .set(Field.FROM_CHECK, fromCheck);
        return () -> finish(entry, null);
    }

    public void onRecalled(String topic, String messageId) {
        finish(begin(TraceEntry.Type.RECALL, "", topic, null).set(Field.ID, messageId), null);
    }

    /** The attributes are decoded only if a tracer or the trace topic needs them. */
    public Handling onHandedOver(String group, String topic, Supplier<Attributes> message, int attempt) {
        return new Handling(this, group, topic, message, attempt);
    }

    public boolean isOn() {
        return tracer != null || log != null || !listeners.isEmpty();
    }

    static TraceEntry begin(TraceEntry.Type type, String group, String topic, @Nullable String key) {
        return TraceEntry.of(type, System.currentTimeMillis())
                .set(Field.GROUP, group)
                .set(Field.TOPIC, topic)
                .set(Field.KEY, key);
    }

    void finish(TraceEntry entry, @Nullable Throwable failure) {
        if (log != null) {
            entry.fields()
                    .computeIfAbsent(
                            Field.TOOK_MS,
                            missing -> Long.toString(System.currentTimeMillis() - entry.number(Field.TIME)));
            log.add(entry.set(Field.SUCCEEDED, failure == null)
                    .set(Field.ERROR, failure instanceof SluiceException ? failure.getMessage() : failure));
        }
    }

    /** A fault in a tracer costs its span, and not the message. */
    static ClientTracer.@Nullable Span guarded(Supplier<ClientTracer.@Nullable Span> begin) {
        try {
            return begin.get();
        } catch (RuntimeException | LinkageError e) {
            Callers.report(e);
            return null;
        }
    }

    private void onSent(String topic, long tookNs, @Nullable Throwable thrown) {
        SendFailure failure = thrown == null ? null : SendFailure.notStored(SluiceException.from(thrown));
        listeners.tell(listener -> listener.onSent(bareName.apply(topic), tookNs, failure));
    }

    private static Message with(Map<String, String> properties, Message message) {
        Message marked = message;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            marked = marked.property(property.getKey(), property.getValue());
        }
        return marked;
    }

    private static SendFailure cancellation() {
        return SendFailure.unknown(ErrorCode.TIMED_OUT, "The application stopped waiting for the send.");
    }
}
