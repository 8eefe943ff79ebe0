package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Attributes;
import io.sluice.model.Message;
import io.vertx.core.Context;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.spi.tracing.SpanKind;
import io.vertx.core.spi.tracing.TagExtractor;
import io.vertx.core.spi.tracing.VertxTracer;
import io.vertx.core.tracing.TracingPolicy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spans for the tracer of the client's Vert.x, which puts its context in a message's properties and finds it there.
 * With OpenTelemetry that is W3C's {@code traceparent}. No span begins a trace.
 *
 * <p>It uses Vert.x's internal API, because the public one gives a library no way to the tracer.
 */
public final class Spans {
    /** One that has begun. */
    interface Span {
        void end(@Nullable Throwable failure);
    }

    /** A message with its span's context among its properties. */
    record Outgoing(Message message, Span span) {}

    /** A delivery's span, which is the current one in {@code context}. */
    record Incoming(Context context, Span span) {
        void within(Runnable task) {
            ContextInternal own = (ContextInternal) context;
            ContextInternal before = own.beginDispatch();
            try {
                task.run();
            } finally {
                own.endDispatch(before);
            }
        }
    }

    private static final TagExtractor<Map<String, String>> TAGS = new TagExtractor<>() {
        @Override
        public int len(Map<String, String> tags) {
            return tags.size();
        }

        @Override
        public String name(Map<String, String> tags, int index) {
            return List.copyOf(tags.keySet()).get(index);
        }

        @Override
        public String value(Map<String, String> tags, int index) {
            return List.copyOf(tags.values()).get(index);
        }
    };

    private final ContextInternal loopContext;
    private final VertxTracer<Object, Object> tracer;

    private Spans(ContextInternal loopContext, VertxTracer<Object, Object> tracer) {
        this.loopContext = loopContext;
        this.tracer = tracer;
    }

    /** Null if that Vert.x has no tracer. */
    @SuppressWarnings("unchecked") // a tracer is only given back what it has made
    public static @Nullable Spans of(Loop loop) {
        ContextInternal context = (ContextInternal) loop.context();
        VertxTracer<Object, Object> tracer = context.tracer();
        return tracer == null ? null : new Spans(context, tracer);
    }

    Outgoing sending(Message message) {
        Context context = current();
        Map<String, String> headers = new LinkedHashMap<>();
        Object span = tracer.sendRequest(
                context,
                SpanKind.MESSAGING,
                TracingPolicy.PROPAGATE,
                tagsOf("send", message.topic()),
                "send " + message.topic(),
                headers::put,
                TAGS);
        Message marked = message;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            marked = marked.property(header.getKey(), header.getValue());
        }
        return new Outgoing(
                marked, failure -> tracer.receiveResponse(context, null, span, failure, TagExtractor.empty()));
    }

    /** Many deliveries are under way on one context, so each gets a duplicate of it. */
    Incoming handling(String group, String topic, Attributes message) {
        Context context = current().duplicate();
        Map<String, String> tags = tagsOf("process", topic);
        tags.put("messaging.consumer.group.name", group);
        tags.put("messaging.message.id", message.id());
        Object span = tracer.receiveRequest(
                context,
                SpanKind.MESSAGING,
                TracingPolicy.PROPAGATE,
                tags,
                "process " + topic,
                message.properties().entrySet(),
                TAGS);
        return new Incoming(
                context, failure -> tracer.sendResponse(context, null, span, failure, TagExtractor.empty()));
    }

    private ContextInternal current() {
        return Objects.requireNonNullElse(ContextInternal.current(), loopContext);
    }

    private static Map<String, String> tagsOf(String operation, String topic) {
        return new LinkedHashMap<>(Map.of(
                "messaging.system",
                "sluice",
                "messaging.operation.name",
                operation,
                "messaging.destination.name",
                topic));
    }
}
