package io.sluice.broker.webhook;

import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts one queue, a request at a time, and commits after each. */
final class WebhookQueue {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookQueue.class);
    private static final int DEFAULT_BATCH = 32;
    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final long AFTER_A_FAULT_MS = 1000;

    private final OwnedQueues.Held held;
    private final AssignedMember member;
    private final WebhookEndpoint endpoint;
    private final WebhookServices tools;
    private final QueueCursor cursor;

    /** How often the message at the offset has failed, where order keeps it in its place. */
    private int failedInPlace;

    private boolean busy;
    private boolean closed;
    private Runnable cancelRest = () -> {};

    WebhookQueue(OwnedQueues.Held held, AssignedMember member, WebhookEndpoint endpoint, WebhookServices tools) {
        this.held = held;
        this.member = member;
        this.endpoint = endpoint;
        this.tools = tools;
        this.cursor = tools.consumer().open(held);
    }

    /** Goes on, unless a request is in flight. */
    void run() {
        cancelRest.run();
        cursor.cancelWait();
        if (busy) {
            return;
        }
        if (closed) {
            member.owned().release(held.number(), held.token());
        } else if (cursor.isReady(member.config())) {
            busy = true;
            endpoint.inTurn(this::step).otherwise(this::report).onSuccess(this::rest);
        } else {
            cursor.await(member.config(), this::run);
        }
    }

    /** Call it when the config changes. */
    void configure() {
        cursor.forgetDelay();
        run();
    }

    /** Gives the queue back, after the request in flight. */
    void close() {
        closed = true;
        run();
    }

    private void rest(long waitMs) {
        busy = false;
        if (waitMs > 0 && !closed) {
            cancelRest = tools.consumer().fetcher().after(waitMs, this::run);
        } else {
            tools.consumer().context().runOnContext(later -> run());
        }
    }

    /** Completes with how long to wait before the next. */
    private Future<Long> step() {
        return read().compose(chunk -> {
            List<StoredMessage> messages = chunk.content();
            if (closed || isPaused() || messages.isEmpty()) {
                return (closed || isPaused() ? Future.succeededFuture() : advance(chunk, chunk.nextOffset())).map(0L);
            }
            int failures = failedInPlace;
            long first = cursor.offset();
            return tools.consumer()
                    .context()
                    .executeBlocking(() -> WebhookBatch.pack(endpoint.label, messages, failures, first), false)
                    .compose(parcel -> {
                        cursor.countDelivered(messages.size(), parcel.json().length());
                        return endpoint.post(parcel).compose(reply -> settle(chunk, parcel, reply));
                    });
        });
    }

    private Future<FetchChunk<List<StoredMessage>>> read() {
        SubscriptionConfig config = member.config();
        // One bad message must not make the same others fail at every attempt.
        int limit = failedInPlace > 0 || held.number() == Consumption.RETRY_QUEUE
                ? 1
                : Objects.requireNonNullElse(config.settings().consumeBatch(), DEFAULT_BATCH);
        return cursor.readMessages(config, Filter.ALL, new FetchLimits(limit, MAX_BATCH_BYTES), WebhookQueue::copy);
    }

    private static List<StoredMessage> copy(DeliverableRecords records) {
        List<StoredMessage> messages = new ArrayList<>();
        while (records.next()) {
            messages.add(records.copy());
        }
        return messages;
    }

    private Future<Long> settle(FetchChunk<?> chunk, WebhookBatch parcel, PostResult reply) {
        if (reply instanceof PostResult.Unavailable) {
            return Future.succeededFuture(0L);
        }
        SubscriptionSettings settings = member.config().settings();
        Map<WebhookBatch.Item, RetryDecision> failed = new LinkedHashMap<>();
        for (WebhookBatch.Item item : parcel.items()) {
            String error = reply instanceof PostResult.Handled handled
                    ? handled.errors().get(item.id())
                    : "The endpoint failed: " + reply.error();
            if (error != null) {
                failed.put(item, RetryDecision.under(settings, item.attempts() + 1, error));
            }
        }
        if (!failed.isEmpty() && member.config().order() != SubscriptionSettings.Order.NONE) {
            Map.Entry<WebhookBatch.Item, RetryDecision> first =
                    failed.entrySet().iterator().next();
            boolean toBlame =
                    reply instanceof PostResult.Handled || parcel.items().size() == 1;
            return retryInPlace(chunk, first.getKey(), toBlame ? first.getValue() : new RetryDecision(1, 0, ""));
        }
        Future<?> kept = Future.succeededFuture();
        for (Map.Entry<WebhookBatch.Item, RetryDecision> each : failed.entrySet()) {
            kept = kept.compose(done -> fail(each.getKey(), each.getValue()));
        }
        return kept.compose(done -> advance(chunk, chunk.nextOffset())).map(0L);
    }

    /** Those behind it are posted again after it. */
    private Future<Long> retryInPlace(FetchChunk<?> chunk, WebhookBatch.Item item, RetryDecision decision) {
        if (decision.retryAfterMs() < 0) {
            return fail(item, decision)
                    .compose(done -> advance(chunk, item.offset() + 1))
                    .map(0L);
        }
        return advance(chunk, item.offset()).map(done -> {
            failedInPlace++;
            return decision.retryAfterMs();
        });
    }

    private Future<?> fail(WebhookBatch.Item item, RetryDecision decision) {
        return member.owned().fail(held.number(), held.token(), item.offset(), decision);
    }

    /** {@code next} lies within the chunk, or at its end. */
    private Future<?> advance(FetchChunk<?> chunk, long next) {
        long before = cursor.offset();
        cursor.advance(chunk);
        if (next < chunk.nextOffset()) {
            cursor.moveTo(next);
            cursor.forgetDelay();
        }
        if (next == before) {
            return Future.succeededFuture();
        }
        failedInPlace = 0;
        return member.owned().commit(List.of(new QueueCommit(held.number(), held.token(), next, false)));
    }

    private boolean isPaused() {
        return member.config().isPaused(held.number());
    }

    private long report(Throwable failure) {
        if (!closed) {
            LOG.debug("A step of {} failed", endpoint.label, failure);
            tools.troubles().raise(endpoint.label, "the broker failed: " + failure.getMessage());
        }
        return AFTER_A_FAULT_MS;
    }
}
