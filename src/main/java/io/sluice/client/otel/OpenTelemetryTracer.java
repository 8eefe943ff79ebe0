package io.sluice.client.otel;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.sluice.client.internal.trace.SpanAttributes;
import io.sluice.client.spi.ClientTracer;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the trace that is current on the sending thread, whatever thread that is, to the message's handlers. No span
 * begins a trace.
 *
 * <pre>{@code ClientOptions.of("127.0.0.1:9876").tracer(OpenTelemetryTracer.of(openTelemetry))}</pre>
 */
public final class OpenTelemetryTracer implements ClientTracer {
    private static final TextMapGetter<Map<String, String>> PROPERTIES = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Map<String, String> properties) {
            return properties.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> properties, String name) {
            return properties == null ? null : properties.get(name);
        }
    };

    /** {@code own} has the span itself, and {@code application} is what the application's code runs in. */
    private record Begun(Context own, Context application) implements Span {
        @Override
        public void within(Runnable task) {
            application.wrap(task).run();
        }

        @Override
        public void end(@Nullable Throwable failure) {
            io.opentelemetry.api.trace.Span span = spanIn(own);
            if (failure != null) {
                span.setStatus(StatusCode.ERROR).recordException(failure);
            }
            span.end();
        }
    }

    private final Tracer tracer;
    private final TextMapPropagator propagator;

    private OpenTelemetryTracer(OpenTelemetry telemetry) {
        this.tracer = telemetry.getTracer("io.sluice.client");
        this.propagator = telemetry.getPropagators().getTextMapPropagator();
    }

    public static OpenTelemetryTracer of(OpenTelemetry telemetry) {
        return new OpenTelemetryTracer(telemetry);
    }

    /** A send belongs to the trace of its call. If there was none, it belongs to that of its subscription. */
    @Override
    public Caller caller() {
        Context atCall = Context.current();
        return (topic, properties) -> beginSend(hasTrace(atCall) ? atCall : Context.current(), topic, properties);
    }

    @Override
    public @Nullable Span beginDelivery(String group, String topic, String messageId, Map<String, String> properties) {
        Context sender = propagator.extract(Context.root(), properties, PROPERTIES);
        if (!hasTrace(sender)) {
            return null;
        }
        Context own = begin(
                sender, SpanKind.CONSUMER, "process " + topic, SpanAttributes.ofDelivery(group, topic, messageId));
        return new Begun(own, own);
    }

    private @Nullable Span beginSend(Context caller, String topic, BiConsumer<String, String> properties) {
        if (!hasTrace(caller)) {
            return null;
        }
        Context own = begin(caller, SpanKind.PRODUCER, "send " + topic, SpanAttributes.ofSend(topic));
        propagator.inject(own, properties, (carrier, name, value) -> properties.accept(name, value));
        return new Begun(own, caller);
    }

    private Context begin(Context parent, SpanKind kind, String name, Map<String, String> attributes) {
        SpanBuilder span = tracer.spanBuilder(name).setParent(parent).setSpanKind(kind);
        attributes.forEach(span::setAttribute);
        return parent.with(span.startSpan());
    }

    private static boolean hasTrace(Context context) {
        return spanIn(context).getSpanContext().isValid();
    }

    private static io.opentelemetry.api.trace.Span spanIn(Context context) {
        return io.opentelemetry.api.trace.Span.fromContext(context);
    }
}
