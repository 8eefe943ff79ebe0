package io.sluice.broker.api;

import io.sluice.model.Attributes;
import io.sluice.wire.Consumption;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Function;

/** Takes the messages that a self-assigning consumer could not handle. */
public interface RetryService {
    /**
     * What a client asks for a message that has failed. The subscription's settings replace its count and its wait.
     *
     * @param failures in all
     * @param isExhausted whether that is more than the application allows
     * @param retryAfterMs {@link Consumption#GIVE_UP} makes it a dead letter, whatever the settings
     * @param onRetry properties to set on a retry; an empty value removes one
     */
    record Failure(
            int failures,
            boolean isExhausted,
            long retryAfterMs,
            Map<String, String> onRetry,
            Map<String, String> onDeadLetter) {}

    /** For the message at that position in the log. Completes once its copy is durable. */
    Future<?> fail(String group, long position, Function<Attributes, Failure> failure);

    /** The same for a client that sends the message itself, as a batch of one. */
    Future<Appended> fail(String group, Batch message, Function<Attributes, Failure> failure);
}
