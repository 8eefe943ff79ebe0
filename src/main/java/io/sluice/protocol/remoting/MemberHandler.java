package io.sluice.protocol.remoting;

import io.sluice.broker.api.Client;
import io.sluice.broker.api.MemberService;
import io.sluice.broker.api.NameRegistration;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.LockRequest;
import io.sluice.protocol.remoting.codec.MessageQueue;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Heartbeats, lists of members, assignments and queue locks. One connection carries all the groups of one client. */
record MemberHandler(
        MemberService members,
        HeartbeatSubscriptions subscriptions,
        Client client,
        NameRegistration producing,
        Consumer<String> onClientId) {
    private static final int MAX_GROUPS = 1000;
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_SUBSCRIPTIONS = 20_000;

    private record MemberList(List<String> consumerIdList) {}

    private record Locked(List<MessageQueue> lockOKMQSet) {}

    private record AssignmentQuery(
            @Nullable String topic,
            @Nullable String consumerGroup,
            @Nullable String clientId) {}

    private record Assigned(MessageQueue messageQueue, String mode) {
        Assigned(MemberService.BrokerQueue queue) {
            this(MessageQueue.of(queue), queue.queue() == MemberService.BrokerQueue.ANY ? "POP" : "PULL");
        }
    }

    private record Assignment(List<Assigned> messageQueueAssignments) {}

    Future<Frame> heartbeat(Frame request) {
        Heartbeat heartbeat = JsonBodies.read(request.body(), Heartbeat.class);
        String clientId = Names.checkClientId(JsonBodies.required(heartbeat.clientID(), "clientID"));
        List<Heartbeat.Consumer> consumers = JsonBodies.items(heartbeat.consumerDataSet());
        checkLimits(consumers, heartbeat.producerGroups().size());
        describeClient(clientId, heartbeat.producerGroups(), consumers);
        producing.set(heartbeat.producerGroups());
        onClientId.accept(clientId);
        return members.heartbeat(clientId, subscriptions.update(consumers)).map(Responses.success(request));
    }

    Future<Frame> leave(Header header, Frame head) {
        producing.remove(header.text("producerGroup", ""));
        client.stopProducing(header.text("producerGroup", ""));
        client.leave(header.text("consumerGroup", ""));
        return members.leave(header.text("consumerGroup", "")).map(Responses.success(head));
    }

    Future<Frame> list(Header header, Frame head) {
        String group = header.text("consumerGroup");
        return members.memberIds(group)
                .map(ids -> ids.isEmpty()
                        ? head.response(
                                Responses.SYSTEM_ERROR, "The group " + Text.quote(group) + " has no members here.")
                        : Responses.json(head, new MemberList(ids)));
    }

    /** For a 5.x push consumer that does not choose its own queues. After a refusal it keeps them, and asks again. */
    Frame assignment(Frame request) {
        AssignmentQuery query = JsonBodies.read(request.body(), AssignmentQuery.class);
        List<MemberService.BrokerQueue> queues = members.assignment(
                JsonBodies.required(query.consumerGroup(), "consumerGroup"),
                JsonBodies.required(query.topic(), "topic"),
                JsonBodies.required(query.clientId(), "clientId"));
        return Responses.json(
                request, new Assignment(queues.stream().map(Assigned::new).toList()));
    }

    Future<Frame> lock(Frame request) {
        LockRequest lock = JsonBodies.read(request.body(), LockRequest.class);
        Frame head = request.head();
        return members.lock(lock.group(), lock.client(), lock.queues())
                .map(held -> Responses.json(
                        head, new Locked(held.stream().map(MessageQueue::of).toList())));
    }

    Future<Frame> unlock(Frame request) {
        LockRequest lock = JsonBodies.read(request.body(), LockRequest.class);
        return members.unlock(lock.group(), lock.client(), lock.queues()).map(Responses.success(request));
    }

    /** This is only for operators to see, so a name that is too long, or one too many, is left out and not refused. */
    private void describeClient(String clientId, List<String> producerGroups, List<Heartbeat.Consumer> consumers) {
        Map<String, Client.Reading> consuming = new HashMap<>();
        consumers.forEach(consumer -> consuming.put(consumer.group(), consumer.reading()));
        consuming.keySet().removeIf(name -> name.length() > MAX_NAME_LENGTH);
        client.identify(clientId);
        client.setGroups(
                producerGroups.stream()
                        .filter(name -> name.length() <= MAX_NAME_LENGTH)
                        .toList(),
                consuming);
    }

    private static void checkLimits(List<Heartbeat.Consumer> consumers, int producerGroups) {
        int subscriptions = consumers.stream()
                .mapToInt(consumer ->
                        JsonBodies.items(consumer.subscriptionDataSet()).size())
                .sum();
        if (Math.max(consumers.size(), producerGroups) > MAX_GROUPS || subscriptions > MAX_SUBSCRIPTIONS) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A client may be in %s groups of each kind, with %s subscriptions in all."
                            .formatted(MAX_GROUPS, MAX_SUBSCRIPTIONS));
        }
    }
}
