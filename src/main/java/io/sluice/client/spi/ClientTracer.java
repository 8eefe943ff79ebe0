package io.sluice.client.spi;

import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Makes the spans of a client's sends and deliveries, and carries their context in messages' properties. */
public interface ClientTracer {
    /** A span that has begun. */
    interface Span {
        /** Runs application code, here and now, in the trace. A send's result runs in the span that made the send. */
        void within(Runnable task);

        /** Called once, on any thread. */
        void end(@Nullable Throwable failure);
    }

    /** The trace, if any, in which the application asked for a send. */
    interface Caller {
        /**
         * Called when the send is subscribed to, which may be on another thread. Null means no span.
         *
         * @param properties takes those that the message is to carry
         */
        @Nullable
        Span beginSend(String topic, BiConsumer<String, String> properties);

        /** This trace, or the other if this has none. */
        default Caller or(Caller other) {
            return (topic, properties) -> {
                Span span = beginSend(topic, properties);
                return span != null ? span : other.beginSend(topic, properties);
            };
        }
    }

    /** Called on the application's thread, in its call of the producer. */
    Caller caller();

    /** Null means no span. */
    @Nullable
    Span beginDelivery(String group, String topic, String messageId, Map<String, String> properties);
}
