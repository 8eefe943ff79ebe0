package io.sluice.protocol.grpc;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.cluster.RouteTable;
import io.sluice.generated.rocketmq.Assignment;
import io.sluice.generated.rocketmq.Broker;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.Endpoints;
import io.sluice.generated.rocketmq.MessageQueue;
import io.sluice.generated.rocketmq.MessageType;
import io.sluice.generated.rocketmq.Permission;
import io.sluice.generated.rocketmq.QueryAssignmentRequest;
import io.sluice.generated.rocketmq.QueryAssignmentResponse;
import io.sluice.generated.rocketmq.QueryRouteRequest;
import io.sluice.generated.rocketmq.QueryRouteResponse;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.TopicRoute;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Routes and assignments. Each broker shows as one queue, at the address that the client itself used: this node chooses
 * the real queues, and serves them all. A topic that does not exist yet has the brokers that it would be on.
 */
record GrpcRoutes(RouteTable routes) {
    /** With only one, the SDK's threads take turns at each message of an answer, and mostly wait for each other. */
    private static final int RECEIVES_PER_CLIENT = 8;

    /** Older SDKs refuse a whole route that has one of the newer types. */
    private static final List<MessageType> MIXED =
            List.of(MessageType.NORMAL, MessageType.FIFO, MessageType.DELAY, MessageType.TRANSACTION);

    QueryRouteResponse route(QueryRouteRequest request) {
        return QueryRouteResponse.newBuilder()
                .setStatus(Statuses.OK)
                .addAllMessageQueues(queues(request.getTopic(), request.getEndpoints()))
                .build();
    }

    /** A push consumer keeps a receive open for each. Their ids only tell them apart: each takes from any queue. */
    QueryAssignmentResponse assignment(QueryAssignmentRequest request, GrpcClient client) {
        QueryAssignmentResponse.Builder response =
                QueryAssignmentResponse.newBuilder().setStatus(Statuses.OK);
        List<MessageQueue> brokers = queues(request.getTopic(), request.getEndpoints());
        int topics = Math.max(1, client.subscriptions().all().size());
        for (int id = 0; id < Math.max(1, RECEIVES_PER_CLIENT / topics / brokers.size()); id++) {
            for (MessageQueue broker : brokers) {
                response.addAssignments(Assignment.newBuilder()
                        .setMessageQueue(broker.toBuilder().setId(id)));
            }
        }
        return response.build();
    }

    static String topicOf(Resource topic) {
        return Refusal.as(Code.ILLEGAL_TOPIC, () -> Names.checkTopic(topic.getName()));
    }

    static String groupOf(Resource group) {
        return Refusal.as(Code.ILLEGAL_CONSUMER_GROUP, () -> Names.checkGroup(group.getName()));
    }

    /** Null if the topic does not exist. */
    @Nullable
    TopicRoute find(String topic) {
        return idOf(topic) == 0 ? null : routes.route(topic);
    }

    /** 0 if the topic does not exist. */
    long idOf(String name) {
        Topic recorded = catalog().findTopic(name);
        Topic topic = recorded != null ? recorded : GroupTopics.find(catalog(), name);
        return topic == null ? 0 : topic.id();
    }

    Catalog catalog() {
        return routes.serving().catalog();
    }

    io.sluice.model.MessageType typeOf(String name) {
        Topic topic = catalog().findTopic(name);
        return topic == null
                ? io.sluice.model.MessageType.MIXED
                : topic.profile().messageType();
    }

    /** They are always open, so that a client hears the reason for a refusal from the call that is refused. */
    private List<MessageQueue> queues(Resource topic, Endpoints accessPoint) {
        if (accessPoint.getAddressesCount() == 0) {
            throw new Refusal(Code.ILLEGAL_ACCESS_POINT, "The request does not say which address the client used.");
        }
        String name = topicOf(topic);
        io.sluice.model.MessageType type = typeOf(name);
        List<BrokerRoute> brokers = Objects.requireNonNullElseGet(find(name), () -> routes.route(Names.TEMPLATE))
                .brokers();
        if (brokers.isEmpty()) {
            throw ErrorCode.UNAVAILABLE.exception("The cluster has no broker yet.");
        }
        return brokers.stream()
                .map(broker -> MessageQueue.newBuilder()
                        .setTopic(topic)
                        .setPermission(Permission.READ_WRITE)
                        .setBroker(Broker.newBuilder().setName(broker.broker()).setEndpoints(accessPoint))
                        .addAllAcceptMessageTypes(
                                type == io.sluice.model.MessageType.MIXED ? MIXED : List.of(GrpcMessages.typeOf(type)))
                        .build())
                .toList();
    }
}
