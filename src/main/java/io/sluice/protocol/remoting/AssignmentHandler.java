package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.group.AssignmentStrategies;
import io.sluice.broker.group.MemberState;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a 5.x push consumer that does not choose its own queues which to read, and whether to pull or to pop. */
record AssignmentHandler(Session session, MemberHandler members) {
    /** Stands for all of a broker's. */
    private static final int ANY_QUEUE = -1;

    private record Query(
            @Nullable String topic,
            @Nullable String consumerGroup,
            @Nullable String clientId) {}

    private record Queue(String topic, String brokerName, int queueId) {}

    private record Assigned(Queue messageQueue, String mode) {}

    private record Answer(List<Assigned> messageQueueAssignments) {}

    /** After a refusal the client keeps what it has, and asks again. */
    Frame query(Frame request) {
        Query query = JsonBodies.read(request.body(), Query.class);
        TopicRoute route = session.topics().route(JsonBodies.required(query.topic(), "topic"));
        Group group = session.groups().get(JsonBodies.required(query.consumerGroup(), "consumerGroup"));
        return Responses.json(
                request,
                new Answer(
                        group.mode() == GroupSettings.Mode.SHARED
                                ? toPop(route)
                                : toPull(route, group, JsonBodies.required(query.clientId(), "clientId"))));
    }

    /**
     * Brokers that are offline are included, because a client forgets to acknowledge what it had from one that it has
     * lost. Retries come with their own topic, to which the broker moves any that nobody pulls.
     */
    private static List<Assigned> toPop(TopicRoute route) {
        return route.brokers().stream()
                .filter(broker -> broker.queues().readable() > 0 && !GroupTopics.isStockRetries(route.id()))
                .map(broker -> new Assigned(new Queue(route.topic(), broker.broker(), ANY_QUEUE), "POP"))
                .toList();
    }

    /** By the rule that the group's other members follow, whatever strategy the client names. */
    private List<Assigned> toPull(TopicRoute route, Group group, String clientId) {
        List<String> ids = session.members().ids(group, members.find(group, null));
        if (!ids.contains(clientId)) {
            if (members.standingIn(group) != MemberState.ACTIVE) {
                return List.of();
            }
            throw new SluiceException(ErrorCode.NOT_OWNER, "This client's heartbeat has yet to make it a member here.");
        }
        List<Queue> queues = route.brokers().stream()
                .filter(broker -> broker.master() != null)
                .flatMap(broker -> IntStream.range(0, broker.queues().readable())
                        .mapToObj(queue -> new Queue(route.topic(), broker.broker(), queue)))
                .toList();
        List<String> owners = AssignmentStrategies.byAveraging(queues.size(), ids);
        return IntStream.range(0, queues.size())
                .filter(at -> owners.get(at).equals(clientId))
                .mapToObj(at -> new Assigned(queues.get(at), "PULL"))
                .toList();
    }
}
