package io.sluice.client.internal.trace;

import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.model.Attributes;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import io.smallrye.mutiny.Uni;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reports a client's messages to Vert.x's tracer and to the trace topic, if it has them. Any thread may call it. */
public record Tracing(@Nullable Spans spans, @Nullable TraceLog log) {
    /** {@code group} is a transaction's, or empty. A send that fails has no id, so only its key can find it. */
    public <T> Uni<T> sending(Message message, String group, Function<Message, Uni<T>> send, Function<T, String> idOf) {
        if (spans == null && log == null) {
            return send.apply(message);
        }
        return Uni.createFrom().deferred(() -> {
            Spans.Outgoing outgoing =
                    spans == null ? new Spans.Outgoing(message, failure -> {}) : spans.sending(message);
            TraceEntry entry = begin(TraceEntry.Type.SEND, group, message.topic(), message.key())
                    .set(Field.TAG, message.tag())
                    .set(Field.BODY_BYTES, message.body().length);
            return send.apply(outgoing.message()).onTermination().invoke((result, failure, cancelled) -> {
                outgoing.span().end(failure);
                if (!cancelled) {
                    finish(entry.set(Field.ID, result == null ? null : idOf.apply(result)), failure);
                }
            });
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

    public Handling onHandedOver(String group, String topic, Attributes message, int attempt) {
        return new Handling(this, group, topic, message, attempt);
    }

    public boolean isOn() {
        return spans != null || log != null;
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
}
