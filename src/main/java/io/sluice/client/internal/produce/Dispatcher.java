package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.thread.MonotonicClock;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractMulti;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The entry point of a producer. It admits sends, passes them to their topics, and fails those that time out. */
public final class Dispatcher {
    private static final long DEADLINE_TICK_MS = 50;

    private record Obstacle(
            boolean accepted, boolean mayBeStored, @Nullable SluiceException blockedBy) {}

    private final Loop loop;
    private final Routes routes;
    private final TopicCreator creator;
    private final ProducerSettings settings;
    private final BooleanSupplier closing;
    private final Backlog backlog;
    private final ProducerServices parts;
    private final MessageIds ids;
    private final Deferred deadlineCheck;
    private final Deferred sweep;
    private final Map<String, TopicSender> topics = new HashMap<>();
    private final Promise<Void> flushed = Promise.promise();

    private long lastSerial;

    /** From any thread. Sends are refused once {@code closing}, which is asked on the loop, is true. */
    public Dispatcher(
            Loop loop,
            Network network,
            Routes routes,
            TopicCreator creator,
            ProducerSettings settings,
            long idleMs,
            BooleanSupplier closing,
            IntConsumer onResent) {
        this.loop = loop;
        this.routes = routes;
        this.creator = creator;
        this.settings = settings;
        this.closing = closing;
        SecureRandom random = new SecureRandom();
        ids = new MessageIds(random);
        deadlineCheck = new Deferred(loop, DEADLINE_TICK_MS, this::abandonOverdue);
        sweep = new Deferred(loop, idleMs, this::closeIdleTopics);
        backlog = new Backlog(settings, new Deferred(loop, this::onSpaceFreed)::request);
        parts = new ProducerServices(
                loop,
                settings,
                backlog,
                new Batcher(settings, backlog),
                new Pipelines(loop, network, settings.compression()),
                random,
                onResent);
    }

    /** From any thread. Without {@code onCallerContext} the result comes on the loop, for a caller that blocks. */
    public Uni<Receipt> send(Message message, boolean onCallerContext) {
        return Infrastructure.onUniCreation(new AbstractUni<Receipt>() {
            @Override
            public void subscribe(UniSubscriber<? super Receipt> subscriber) {
                PendingSend send = new PendingSend(
                        Dispatcher.this, message, subscriber, onCallerContext ? loop.callerContext() : null);
                subscriber.onSubscribe(send);
                submit(send);
            }
        });
    }

    /** From any thread. {@code send} is asked at each subscription, for a function that leads to {@link #send}. */
    public Multi<Receipt> sendAll(Flow.Publisher<Message> messages, Supplier<Function<Message, Uni<Receipt>>> send) {
        return Infrastructure.onMultiCreation(new AbstractMulti<Receipt>() {
            @Override
            public void subscribe(MultiSubscriber<? super Receipt> subscriber) {
                messages.subscribe(new SendStream(loop, settings.bufferBytes(), send.get(), subscriber));
            }
        });
    }

    /** From any thread. The size of the sends that have not finished, those that wait for the buffer too. */
    public long bufferedBytes() {
        return backlog.reservedBytes();
    }

    /** Completes when the client is closing and no send is left. */
    public Future<Void> flush() {
        onSpaceFreed();
        return flushed.future();
    }

    /** Fails every send that is left. */
    public void abort() {
        abandon(Long.MAX_VALUE, true);
        List.copyOf(topics.values()).forEach(TopicSender::close);
        flushed.tryComplete();
    }

    void onArrival(PendingSend send) {
        send.id = ids.next();
        send.serial = ++lastSerial;
        send.bornTimeMs = loop.turnWallTimeMs();
        send.deadlineMs = loop.turnStartMs() + settings.sendTimeoutMs();
        backlog.add(send);
        if (closing.getAsBoolean()) {
            backlog.fail(send, SendFailure.notStored(Network.clientClosed()));
            return;
        }
        acceptWaiting();
        watchDeadlines();
    }

    private void submit(PendingSend send) {
        int bodyBytes = send.message.body().length;
        if (bodyBytes > Limits.MAX_BODY_BYTES) {
            send.signal(SendFailure.notStored(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "The body has %s bytes, and no broker's maxMessageSize can be over %s."
                            .formatted(bodyBytes, Text.bytes(Limits.MAX_BODY_BYTES))));
        } else if (backlog.reserve(send)) {
            loop.execute(send);
        } else {
            send.signal(SendFailure.notStored(
                    ErrorCode.LIMIT_REACHED,
                    "The producer's buffer of %s is full, and %s more is waiting. Let some sends finish first."
                            .formatted(Text.bytes(settings.bufferBytes()), Text.bytes(settings.waitingBytes()))));
        }
    }

    private void onSpaceFreed() {
        acceptWaiting();
        if (backlog.oldest() == null && closing.getAsBoolean()) {
            flushed.tryComplete();
        }
    }

    private void acceptWaiting() {
        for (PendingSend send = backlog.accept(); send != null; send = backlog.accept()) {
            TopicSender topic = topics.get(send.message.topic());
            (topic != null ? topic : open(send.message.topic())).add(send);
        }
    }

    private TopicSender open(String topic) {
        TopicSender sender = new TopicSender(parts, routes, creator, topic, () -> topics.remove(topic));
        topics.put(topic, sender);
        routes.of(topic).watch(sender);
        sweep.request();
        return sender;
    }

    private void watchDeadlines() {
        if (backlog.oldest() != null) {
            deadlineCheck.request();
        }
    }

    private void abandonOverdue() {
        abandon(MonotonicClock.nowMs(), false);
        watchDeadlines();
    }

    private void closeIdleTopics() {
        List.copyOf(topics.values()).forEach(TopicSender::closeIfIdle);
        if (!topics.isEmpty()) {
            sweep.request();
        }
    }

    /** Thousands of sends may fail at once, so those with the same cause share an exception. */
    private void abandon(long dueByMs, boolean closed) {
        Map<Obstacle, SendFailure> failures = new HashMap<>();
        for (PendingSend send = backlog.oldest(); send != null && send.deadlineMs <= dueByMs; send = backlog.oldest()) {
            SendHolder holder = send.holder;
            Obstacle obstacle =
                    new Obstacle(holder != null, send.mayBeStored(), holder == null ? null : holder.blockedBy());
            backlog.fail(send, failures.computeIfAbsent(obstacle, key -> failureOf(key, closed)));
            if (holder != null) {
                holder.onAbandoned(send);
            }
        }
    }

    private SendFailure failureOf(Obstacle obstacle, boolean closed) {
        SluiceException blockedBy = obstacle.blockedBy();
        String what = closed
                ? "The client was closed before the send finished."
                : "The send did not finish within " + settings.sendTimeoutMs() + " ms.";
        if (blockedBy != null) {
            what += " " + (blockedBy instanceof SendFailure refusal ? refusal.reason() : blockedBy.getMessage());
        } else if (!obstacle.accepted()) {
            what += " It was still waiting for space in the producer's buffer.";
        }
        return new SendFailure(
                obstacle.mayBeStored() ? SendFailure.Outcome.UNKNOWN : SendFailure.Outcome.NOT_STORED,
                closed ? ErrorCode.CLOSED : blockedBy == null ? ErrorCode.TIMED_OUT : blockedBy.code(),
                what);
    }
}
