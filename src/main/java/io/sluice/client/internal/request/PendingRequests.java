package io.sluice.client.internal.request;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.ProducerRegistration;
import io.sluice.client.internal.retry.RetryableRequest;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.RequestProperties;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.RegisterProducer;
import io.sluice.wire.call.Reply;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The requests that wait for their replies. */
public final class PendingRequests {
    private final Loop loop;
    private final BrokerLinks links;
    private final ProducerRegistration registration;
    private final String secret = UUID.randomUUID().toString();
    private final String address = RegisterProducer.addressOf(secret);
    private final Map<String, Waiting> byCorrelationId = new HashMap<>();

    public PendingRequests(Loop loop, BrokerLinks links, ProducerRegistration registration) {
        this.loop = loop;
        this.links = links;
        this.registration = registration;
        links.onPush(
                Call.REPLIED,
                (broker, frame) -> onReply(Call.read(frame, Reply.class).batch().only()));
    }

    /** On the caller's thread. {@code send} is called on the caller's context, once a reply could get here. */
    public RetryableRequest<Message> newRequest(Message request, long timeoutMs, Function<Message, Uni<Receipt>> send) {
        return new Waiting(request, timeoutMs, send);
    }

    /** One that comes late, or second, is dropped. */
    private void onReply(BatchCursor message) {
        Attributes attributes = message.attributes();
        Waiting waiting =
                byCorrelationId.get(attributes.properties().getOrDefault(RequestProperties.CORRELATION_ID, ""));
        if (waiting != null) {
            waiting.reply.tryComplete(Message.of(waiting.request.topic(), attributes, message.body()));
        }
    }

    private final class Waiting implements RetryableRequest<Message> {
        private final Message request;
        private final long timeoutMs;
        private final Function<Message, Uni<Receipt>> send;
        private final @Nullable Context context = loop.callerContext();
        private final String correlationId = UUID.randomUUID().toString();
        private final Promise<Message> reply = Promise.promise();
        private boolean sent;
        private boolean ended;

        Waiting(Message request, long timeoutMs, Function<Message, Uni<Receipt>> send) {
            this.request = request;
            this.timeoutMs = timeoutMs;
            this.send = send;
        }

        @Override
        public Future<Message> attempt() {
            return registration
                    .receiveRepliesAs(secret)
                    .compose(known -> links.brokers())
                    .compose(online -> {
                        if (ended || online.isEmpty()) {
                            throw ErrorCode.UNAVAILABLE.exception("No broker is online.");
                        }
                        send(online.get(0).cluster());
                        return reply.future();
                    });
        }

        /** The send has retries of its own. */
        @Override
        public boolean mayRepeatAfter(SluiceException failure) {
            return !sent && failure.code().isTemporary();
        }

        @Override
        public SluiceException explain(SluiceException reason) {
            if (!sent) {
                return SendFailure.notStored(reason);
            }
            return reason instanceof SendFailure || reason.code() == ErrorCode.CLOSED
                    ? reason
                    : ErrorCode.TIMED_OUT.exception("No reply came within " + timeoutMs + " ms.");
        }

        @Override
        public void onEnd() {
            ended = true;
            byCorrelationId.remove(correlationId);
        }

        private void send(String cluster) {
            Message marked = request.property(RequestProperties.REPLY_TO, address)
                    .property(RequestProperties.CORRELATION_ID, correlationId)
                    .property(RequestProperties.TIMEOUT, Long.toString(timeoutMs))
                    .property(RequestProperties.CLUSTER, cluster);
            sent = true;
            byCorrelationId.put(correlationId, this);
            Callers.runOn(
                    context,
                    () -> send.apply(marked)
                            .subscribe()
                            .with(stored -> {}, failure -> loop.execute(() -> reply.tryFail(failure))));
        }
    }
}
