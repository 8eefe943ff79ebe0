package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.internal.consume.DeliveryAttempt;
import io.sluice.model.Limits;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.EmptyUniSubscription;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The application's view of one attempt to deliver a message. */
class DeliveryView implements Delivery {
    final DeliveryAttempt message;

    DeliveryView(DeliveryAttempt message) {
        this.message = message;
    }

    @Override
    public String id() {
        return message.attributes().id();
    }

    @Override
    public String topic() {
        return message.topic();
    }

    @Override
    public String broker() {
        return message.broker();
    }

    @Override
    public int queue() {
        return message.queue();
    }

    @Override
    public long offset() {
        return message.offset();
    }

    @Override
    public @Nullable String key() {
        return message.attributes().key();
    }

    @Override
    public @Nullable String tag() {
        return message.attributes().tag();
    }

    @Override
    public @Nullable String group() {
        return message.attributes().messageGroup();
    }

    @Override
    public @Nullable Integer priority() {
        return message.attributes().priority();
    }

    @Override
    public Map<String, String> properties() {
        return message.attributes().properties();
    }

    @Override
    public Instant bornTime() {
        return Instant.ofEpochMilli(message.attributes().bornTimeMs());
    }

    @Override
    public Instant storeTime() {
        return Instant.ofEpochMilli(message.storeTimeMs());
    }

    @Override
    public byte[] body() {
        return message.body();
    }

    @Override
    public ByteBuffer bodyBuffer() {
        return message.bodyBuffer();
    }

    @Override
    public String bodyText() {
        return new String(body(), UTF_8);
    }

    @Override
    public int attempt() {
        return message.attempt();
    }

    @Override
    public Uni<Void> ack() {
        return answer(null);
    }

    @Override
    public Uni<Void> nack(Throwable cause) {
        return answer(Objects.requireNonNull(cause, "cause"));
    }

    @Override
    public Uni<Void> reject(Throwable cause) {
        Objects.requireNonNull(cause, "cause");
        return Uni.createFrom().voidItem().invoke(() -> message.reject(cause));
    }

    @Override
    public Uni<Void> extend(Duration lease) {
        return message.extend(Preconditions.millis("The lease", lease, 1, Limits.MAX_LEASE_MS));
    }

    @Override
    public String toString() {
        return message.toString();
    }

    /** One object, where Mutiny's operators would make five for each message. */
    private Uni<Void> answer(@Nullable Throwable failure) {
        return Infrastructure.onUniCreation(new AbstractUni<Void>() {
            @Override
            public void subscribe(UniSubscriber<? super Void> subscriber) {
                subscriber.onSubscribe(EmptyUniSubscription.DONE);
                message.answer(failure);
                subscriber.onItem(null);
            }
        });
    }
}
