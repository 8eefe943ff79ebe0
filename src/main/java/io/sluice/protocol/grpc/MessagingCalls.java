package io.sluice.protocol.grpc;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Right;
import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.AckMessageResponse;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.EndTransactionResponse;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueRequest;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueResponse;
import io.sluice.generated.rocketmq.HeartbeatRequest;
import io.sluice.generated.rocketmq.HeartbeatResponse;
import io.sluice.generated.rocketmq.NotifyClientTerminationRequest;
import io.sluice.generated.rocketmq.NotifyClientTerminationResponse;
import io.sluice.generated.rocketmq.QueryAssignmentRequest;
import io.sluice.generated.rocketmq.QueryAssignmentResponse;
import io.sluice.generated.rocketmq.QueryRouteRequest;
import io.sluice.generated.rocketmq.QueryRouteResponse;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.RecallMessageResponse;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.ReceiveMessageResponse;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionRequest;
import io.sluice.generated.rocketmq.SyncLiteSubscriptionResponse;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.ops.message.TraceWriter;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The calls of {@code apache.rocketmq.v2.MessagingService} that any SDK makes, each with the rights that it needs. */
final class MessagingCalls {
    private static final String PREFIX = "/apache.rocketmq.v2.MessagingService/";

    private final Map<String, Rpc<?>> byPath = new HashMap<>();

    private MessagingCalls() {}

    /** Every call needs a caller that is known. */
    static Map<String, Rpc<?>> byPath(GrpcService.Shared node, Context context) {
        GrpcRoutes routes = new GrpcRoutes(node.routes());
        MessagingCalls calls = new MessagingCalls();
        calls.addSession(routes, new GrpcSettings(routes, node.maxMessageBytes()));
        calls.addProducing(new GrpcSends(node, context));
        GrpcAcks acks = new GrpcAcks(routes);
        calls.addConsuming(routes, new GrpcReceives(routes), acks);
        Function<Context, TraceWriter> writers = node.traces();
        if (writers != null) {
            GrpcTraces traces = new GrpcTraces(writers.apply(context), acks);
            calls.byPath.replaceAll((path, rpc) -> traces.around(rpc));
        }
        return Map.copyOf(calls.byPath);
    }

    private void addSession(GrpcRoutes routes, GrpcSettings settings) {
        add(
                "QueryRoute",
                QueryRouteRequest.parser(),
                QueryRouteResponse.getDefaultInstance(),
                (request, now) -> List.of(),
                (request, client) -> Future.succeededFuture(routes.route(request)));
        add(
                "Heartbeat",
                HeartbeatRequest.parser(),
                HeartbeatResponse.getDefaultInstance(),
                (request, now) -> List.of(),
                (request, client) -> Future.succeededFuture(settings.heartbeat(request, client)));
        add(
                "NotifyClientTermination",
                NotifyClientTerminationRequest.parser(),
                NotifyClientTerminationResponse.getDefaultInstance(),
                (request, now) -> List.of(),
                (request, client) -> {
                    client.onTerminated();
                    return Future.succeededFuture(NotifyClientTerminationResponse.newBuilder()
                            .setStatus(Statuses.OK)
                            .build());
                });
        byPath.put(
                PREFIX + "Telemetry",
                new Rpc<>(
                        TelemetryCommand.parser(),
                        TelemetryCommand.getDefaultInstance(),
                        true,
                        (command, now) -> List.of(),
                        (command, client, stream) ->
                                Future.succeededFuture(List.copyOf(settings.onCommand(command, client, stream).stream()
                                        .toList()))));
    }

    private void addProducing(GrpcSends sends) {
        add(
                "SendMessage",
                SendMessageRequest.parser(),
                SendMessageResponse.getDefaultInstance(),
                (request, now) -> request.getMessagesList().stream()
                        .flatMap(message -> RequiredPermission.toSend(
                                now, message.getTopic().getName())
                                .stream())
                        .toList(),
                sends::send);
        add(
                "RecallMessage",
                RecallMessageRequest.parser(),
                RecallMessageResponse.getDefaultInstance(),
                (request, now) -> toPublish(request.getTopic()),
                sends::recall);
        add(
                "EndTransaction",
                EndTransactionRequest.parser(),
                EndTransactionResponse.getDefaultInstance(),
                (request, now) -> toPublish(request.getTopic()),
                GrpcTransactions::end);
    }

    private void addConsuming(GrpcRoutes routes, GrpcReceives receives, GrpcAcks acks) {
        add(
                "QueryAssignment",
                QueryAssignmentRequest.parser(),
                QueryAssignmentResponse.getDefaultInstance(),
                (request, now) -> toConsume(request.getGroup(), request.getTopic()),
                (request, client) -> Future.succeededFuture(routes.assignment(request, client)));
        byPath.put(
                PREFIX + "ReceiveMessage",
                new Rpc<>(
                        ReceiveMessageRequest.parser(),
                        ReceiveMessageResponse.getDefaultInstance(),
                        false,
                        (request, now) -> toConsume(
                                request.getGroup(), request.getMessageQueue().getTopic()),
                        receives::receive));
        add(
                "AckMessage",
                AckMessageRequest.parser(),
                AckMessageResponse.getDefaultInstance(),
                (request, now) -> toConsume(request.getGroup(), request.getTopic()),
                acks::acknowledge);
        add(
                "ChangeInvisibleDuration",
                ChangeInvisibleDurationRequest.parser(),
                ChangeInvisibleDurationResponse.getDefaultInstance(),
                (request, now) -> toConsume(request.getGroup(), request.getTopic()),
                acks::change);
        add(
                "ForwardMessageToDeadLetterQueue",
                ForwardMessageToDeadLetterQueueRequest.parser(),
                ForwardMessageToDeadLetterQueueResponse.getDefaultInstance(),
                (request, now) -> toConsume(request.getGroup(), request.getTopic()),
                acks::giveUp);
        add(
                "SyncLiteSubscription",
                SyncLiteSubscriptionRequest.parser(),
                SyncLiteSubscriptionResponse.getDefaultInstance(),
                (request, now) -> toConsume(request.getGroup(), request.getTopic()),
                (request, client) -> Future.succeededFuture(GrpcSettings.syncLiteTopics(request, client)));
    }

    private <Q extends Message, A extends Message> void add(
            String name,
            Parser<Q> parser,
            A responseType,
            BiFunction<Q, Catalog, List<RequiredPermission>> needs,
            BiFunction<Q, GrpcClient, Future<A>> answer) {
        byPath.put(
                PREFIX + name,
                new Rpc<>(
                        parser,
                        responseType,
                        false,
                        needs,
                        (request, client, call) -> answer.apply(request, client).map(List::<Message>of)));
    }

    private static List<RequiredPermission> toPublish(Resource topic) {
        return List.of(RequiredPermission.topic(Right.PUBLISH, topic.getName()));
    }

    private static List<RequiredPermission> toConsume(Resource group, Resource topic) {
        return RequiredPermission.toConsume(group.getName(), topic.getName());
    }
}
