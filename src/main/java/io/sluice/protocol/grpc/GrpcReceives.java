package io.sluice.protocol.grpc;

import com.google.protobuf.Message;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.StoredMessage;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.ReceiveMessageResponse;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.wire.Consumption;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers a receive with its messages. */
record GrpcReceives(GrpcRoutes routes) {
    /** With more than this, the digests are left to a worker. */
    private static final long MAX_INLINE_BYTES = 256 << 10;

    private static final Message FOUND =
            ReceiveMessageResponse.newBuilder().setStatus(Statuses.OK).build();
    private static final Message NOTHING = ReceiveMessageResponse.newBuilder()
            .setStatus(Statuses.of(Code.MESSAGE_NOT_FOUND, "No new message."))
            .build();

    private record Encoded(MessageLeases.Leased lease, ReceiveMessageResponse response) {}

    Future<List<Message>> receive(ReceiveMessageRequest request, GrpcClient client, GrpcCall call) {
        PendingReceive receive = new PendingReceive(request, routes, client, call);
        client.renewer().giveBackUnseen(request.getAttemptId());
        return receive.run().compose(found -> {
            if (found.isEmpty()) {
                return Future.succeededFuture(List.of(NOTHING));
            }
            PendingReceive.Taken taken = found.get();
            long bytes = taken.leases().stream()
                    .mapToLong(lease -> lease.message().body().readableBytes())
                    .sum();
            Future<List<Encoded>> encoded = bytes <= MAX_INLINE_BYTES
                    ? Future.succeededFuture(encode(request, taken))
                    : client.context().executeBlocking(() -> encode(request, taken), false);
            return encoded.map(messages -> deliver(request, taken.source(), messages, client, call));
        });
    }

    private List<Message> deliver(
            ReceiveMessageRequest request,
            LeaseRenewer.Source source,
            List<Encoded> messages,
            GrpcClient client,
            GrpcCall call) {
        List<Message> responses = new ArrayList<>(List.of(FOUND));
        List<MessageLeases.Leased> delivered = new ArrayList<>();
        for (Encoded message : messages) {
            Settlement.Answer instead = call.isOpen() ? deadLetter(message, client) : Settlement.Answer.GIVE_BACK;
            if (instead == null) {
                responses.add(message.response());
                delivered.add(message.lease());
            } else {
                client.renewer().settle(source, List.of(message.lease().id()), instead);
            }
        }
        List<Long> leases = delivered.stream().map(MessageLeases.Leased::id).toList();
        call.cutOff().onSuccess(unseen -> client.renewer().lapseNow(source, leases));
        if (request.getAutoRenew()) {
            Long timeoutMs = RetrySchedule.of(
                            routes.catalog(),
                            source.group(),
                            request.getMessageQueue().getTopic().getName())
                    .settings()
                    .timeoutMs();
            client.renewer()
                    .add(
                            source,
                            delivered,
                            timeoutMs == null || timeoutMs == 0 ? LeaseRenewer.MAX_HELD_MS : timeoutMs,
                            request.getAttemptId());
        }
        responses.add(ReceiveMessageResponse.newBuilder()
                .setDeliveryTimestamp(Times.timestamp(System.currentTimeMillis()))
                .build());
        return delivered.isEmpty() ? List.of(NOTHING) : responses;
    }

    /** Null if the client can read the message. */
    private static Settlement.@Nullable Answer deadLetter(Encoded message, GrpcClient client) {
        String error = message.lease().message().bodyError();
        if (!client.canReceive(message.response())) {
            error = "It is larger than the 4 MiB that this gRPC SDK can receive.";
        }
        return error == null ? null : new Settlement.Answer(Settlement.Kind.FAIL, error, Consumption.GIVE_UP);
    }

    private static List<Encoded> encode(ReceiveMessageRequest request, PendingReceive.Taken taken) {
        String topic = request.getMessageQueue().getTopic().getName();
        LeaseRenewer.Source source = taken.source();
        List<Encoded> encoded = new ArrayList<>();
        for (MessageLeases.Leased lease : taken.leases()) {
            StoredMessage message = lease.message();
            RetryProperties.Place place =
                    RetryProperties.shownPlace(lease.queue(), message.offset(), message.attributes());
            SystemProperties.Builder system = SystemProperties.newBuilder()
                    .setReceiptHandle(new ReceiptHandle(
                                    source.broker(),
                                    source.topicId(),
                                    lease.id(),
                                    lease.attempt(),
                                    request.getAutoRenew())
                            .encode())
                    .setDeliveryAttempt(lease.attempt())
                    .setQueueId(place.queue())
                    .setQueueOffset(place.offset())
                    .setBornHost(Client.addressOf(lease.found().sender()).host())
                    .setStoreHost(source.broker());
            if (request.hasInvisibleDuration()) {
                system.setInvisibleDuration(request.getInvisibleDuration());
            }
            encoded.add(new Encoded(
                    lease,
                    ReceiveMessageResponse.newBuilder()
                            .setMessage(GrpcMessages.encode(topic, message, system))
                            .build()));
        }
        return encoded;
    }
}
