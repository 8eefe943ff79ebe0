package io.sluice.protocol.grpc;

import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.AckMessageResponse;
import io.sluice.generated.rocketmq.AckMessageResultEntry;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueRequest;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueResponse;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.Status;
import io.sluice.wire.Consumption;
import io.sluice.wire.Language;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Acknowledges, extends, fails and gives up messages by their handles. */
record GrpcAcks(GrpcRoutes routes) {
    private static final Status LAPSED =
            Statuses.of(Code.INVALID_RECEIPT_HANDLE, "The lease has lapsed, or was settled before.");

    Future<AckMessageResponse> acknowledge(AckMessageRequest request, GrpcClient client) {
        List<Future<Status>> results = request.getEntriesList().stream()
                .map(entry -> settle(
                        request.getGroup(),
                        request.getTopic(),
                        entry.getReceiptHandle(),
                        client,
                        any -> Settlement.Answer.ACK))
                .toList();
        return Future.all(results).map(done -> {
            List<Status> statuses = done.list();
            AckMessageResponse.Builder response =
                    AckMessageResponse.newBuilder().setStatus(Statuses.ofAll(statuses));
            for (int i = 0; i < statuses.size(); i++) {
                response.addEntries(AckMessageResultEntry.newBuilder()
                        .setMessageId(request.getEntries(i).getMessageId())
                        .setReceiptHandle(request.getEntries(i).getReceiptHandle())
                        .setStatus(statuses.get(i)));
            }
            return response.build();
        });
    }

    /** The handle stays the same, and is given back after a failure too, since the Java SDK keeps whatever it gets. */
    Future<ChangeInvisibleDurationResponse> change(ChangeInvisibleDurationRequest request, GrpcClient client) {
        return settle(
                        request.getGroup(),
                        request.getTopic(),
                        request.getReceiptHandle(),
                        client,
                        handle -> answerTo(request, handle, client.language()))
                .map(status -> ChangeInvisibleDurationResponse.newBuilder()
                        .setStatus(status)
                        .setReceiptHandle(request.getReceiptHandle())
                        .build());
    }

    /** The client repeats this for ever unless it succeeds, so a lease that has ended counts as success. */
    Future<ForwardMessageToDeadLetterQueueResponse> giveUp(
            ForwardMessageToDeadLetterQueueRequest request, GrpcClient client) {
        Settlement.Answer answer = new Settlement.Answer(
                Settlement.Kind.FAIL,
                "Its consumer gave up after " + request.getDeliveryAttempt() + " attempts.",
                Consumption.GIVE_UP);
        return settle(request.getGroup(), request.getTopic(), request.getReceiptHandle(), client, any -> answer)
                .map(status -> ForwardMessageToDeadLetterQueueResponse.newBuilder()
                        .setStatus(status.getCode() == Code.INVALID_RECEIPT_HANDLE ? Statuses.OK : status)
                        .build());
    }

    /** A push consumer reports a failure by a change of the lease. */
    boolean reportsFailure(ChangeInvisibleDurationRequest request, Language language) {
        ReceiptHandle handle = ReceiptHandle.parse(request.getReceiptHandle());
        // Only Go's lets the application extend a lease, which differs from a failure in nothing but its time.
        return handle.isRenewed()
                && !request.getSuspend()
                && (language != Language.GO
                        || Times.msOf(request.getInvisibleDuration())
                                == scheduleOf(request).delayMs(handle.attempt()));
    }

    private RetrySchedule scheduleOf(ChangeInvisibleDurationRequest request) {
        return RetrySchedule.of(
                routes.catalog(),
                request.getGroup().getName(),
                request.getTopic().getName());
    }

    private Settlement.Answer answerTo(
            ChangeInvisibleDurationRequest request, ReceiptHandle handle, Language language) {
        if (reportsFailure(request, language)) { // the client's own idea of the wait may be minutes old
            return new Settlement.Answer(
                    Settlement.Kind.FAIL,
                    "Its listener reported a failure.",
                    scheduleOf(request).retryAfterMs(handle.attempt()));
        }
        long ms = Refusal.as(
                Code.ILLEGAL_INVISIBLE_TIME,
                () -> Consumption.checkLease(Times.msOf(request.getInvisibleDuration()), 0));
        return request.getSuspend()
                ? new Settlement.Answer(Settlement.Kind.GIVE_BACK, "", ms)
                : Settlement.Answer.extend(Math.max(1, ms));
    }

    private Future<Status> settle(
            Resource group,
            Resource topic,
            String text,
            GrpcClient client,
            Function<ReceiptHandle, Settlement.Answer> answer) {
        return Future.succeededFuture()
                .compose(now -> {
                    ReceiptHandle handle = ReceiptHandle.parse(text, routes.idOf(topic.getName()));
                    LeaseRenewer.Source source =
                            new LeaseRenewer.Source(handle.broker(), group.getName(), handle.topicId());
                    List<Long> lease = List.of(handle.lease());
                    // Not every SDK tries again, so after a failure the lease must be left to lapse.
                    client.renewer().remove(source, lease);
                    Settlement.Answer given = answer.apply(handle);
                    return (given.kind() == Settlement.Kind.ACK
                                    ? client.acks().acknowledge(source, handle.lease())
                                    : client.renewer().settle(source, lease, given))
                            .map(result -> result.lapsed().contains(handle.lease()) ? LAPSED : Statuses.OK);
                })
                .otherwise(Statuses::of);
    }
}
