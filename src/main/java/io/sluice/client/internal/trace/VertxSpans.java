package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.spi.ClientTracer;
import io.vertx.core.Context;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.spi.tracing.SpanKind;
import io.vertx.core.spi.tracing.TagExtractor;
import io.vertx.core.spi.tracing.VertxTracer;
import io.vertx.core.tracing.TracingPolicy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spans for the tracer of the client's Vert.x, which puts its context in a message's properties and finds it there.
 * With OpenTelemetry that is W3C's {@code traceparent}. No span begins a trace.
 *
 * <p>It uses Vert.x's internal API, because the public one gives a library no way to the tracer.
 */
public final class VertxSpans implements ClientTracer {
    /** {@code context} is the one in which the span is current, or null if the application's own will do. */
    private record VertxSpan(@Nullable ContextInternal context, Consumer<@Nullable Throwable> onEnd) implements Span {
        @Override
        public void within(Runnable task) {
            if (context == null) {
                task.run();
                return;
            }
            ContextInternal before = context.beginDispatch();
            try {
                task.run();
            } finally {
                context.endDispatch(before);
            }
        }

        @Override
        public void end(@Nullable Throwable failure) {
            onEnd.accept(failure);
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

    private VertxSpans(ContextInternal loopContext, VertxTracer<Object, Object> tracer) {
        this.loopContext = loopContext;
        this.tracer = tracer;
    }

    /** Null if that Vert.x has no tracer. */
    @SuppressWarnings("unchecked") // a tracer is only given back what it has made
    public static @Nullable VertxSpans of(Loop loop) {
        ContextInternal context = (ContextInternal) loop.context();
        VertxTracer<Object, Object> tracer = context.tracer();
        return tracer == null ? null : new VertxSpans(context, tracer);
    }

    /** Vert.x keeps a trace in its context, and gives results to the one that subscribes. So that one counts. */
    @Override
    public Caller caller() {
        return this::beginSend;
    }

    private Span beginSend(String topic, BiConsumer<String, String> properties) {
        Context context = current();
        Object span = tracer.sendRequest(
                context,
                SpanKind.MESSAGING,
                TracingPolicy.PROPAGATE,
                SpanAttributes.ofSend(topic),
                "send " + topic,
                properties,
                TAGS);
        return new VertxSpan(
                null, failure -> tracer.receiveResponse(context, null, span, failure, TagExtractor.empty()));
    }

    /** Many deliveries are under way on one context, so each gets a duplicate of it. */
    @Override
    public Span beginDelivery(String group, String topic, String messageId, Map<String, String> properties) {
        ContextInternal context = current().duplicate();
        Map<String, String> tags = SpanAttributes.ofDelivery(group, topic, messageId);
        Object span = tracer.receiveRequest(
                context,
                SpanKind.MESSAGING,
                TracingPolicy.PROPAGATE,
                tags,
                "process " + topic,
                properties.entrySet(),
                TAGS);
        return new VertxSpan(
                context, failure -> tracer.sendResponse(context, null, span, failure, TagExtractor.empty()));
    }

    private ContextInternal current() {
        return Objects.requireNonNullElse(ContextInternal.current(), loopContext);
    }
}
