package io.sluice.broker.api;

import io.sluice.model.Attributes;
import io.sluice.wire.Consumption;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Function;

/** Pulls with long polling, and the messages that their consumers could not handle. */
public interface PullService {
    long MAX_WAIT_MS = 60_000;

    /**
     * The first message comes whatever its size.
     *
     * @param commitOffset the client's progress in this queue, or -1
     */
    record Request(
            String group,
            String topic,
            int queue,
            long offset,
            int maxMessages,
            int maxBytes,
            long commitOffset,
            long waitMs) {}

    enum Status {
        FOUND,
        NOTHING_NEW,
        /** The client is to pull from the next offset. */
        NOTHING_MATCHED,
        /** The same, and it is to replace the offset that it keeps. */
        OFFSET_MOVED
    }

    record Result(Status status, long nextOffset, QueueRange range) {}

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

    Future<Result> pull(Request request, PullFilter filter, MessageSink sink);

    /** For the message at that position in the log. Completes once its copy is durable. */
    Future<?> fail(String group, long position, Function<Attributes, Failure> failure);

    /** The same for a client that sends the message itself, as a batch of one. */
    Future<Appended> fail(String group, Batch message, Function<Attributes, Failure> failure);
}
