package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.group.MemberState;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.access.Right;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.security.RequiredPermission;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue locks of orderly consumers. */
final class LockHandler {
    private record MessageQueue(
            @Nullable String topic, @Nullable String brokerName, int queueId) {}

    private record Request(
            @Nullable String consumerGroup,
            @Nullable String clientId,
            @Nullable List<MessageQueue> mqSet) {

        String client() {
            return JsonBodies.required(clientId, "clientId");
        }
    }

    private record Locked(List<MessageQueue> lockOKMQSet) {}

    private final Session session;
    private final MemberHandler members;

    LockHandler(Session session, MemberHandler members) {
        this.members = members;
        this.session = session;
    }

    static List<RequiredPermission> needsOf(Frame frame) {
        Request request = JsonBodies.read(frame.body(), Request.class);
        RequiredPermission group =
                RequiredPermission.group(Right.CONSUME, JsonBodies.required(request.consumerGroup(), "consumerGroup"));
        Stream<RequiredPermission> topics = JsonBodies.items(request.mqSet()).stream()
                .flatMap(queue -> Stream.ofNullable(queue.topic()))
                .map(topic -> RequiredPermission.topic(Right.CONSUME, topic));
        return Stream.concat(Stream.of(group), topics).toList();
    }

    Future<Frame> lock(Frame frame) {
        Request request = JsonBodies.read(frame.body(), Request.class);
        Map<QueueKey, MessageQueue> queues = knownQueues(request);
        Frame head = frame.head();
        return group(request)
                .compose(group -> members.standingIn(group) == MemberState.ACTIVE
                        ? session.progress().lock(group, request.client(), List.copyOf(queues.keySet()))
                        : Future.succeededFuture(List.<QueueKey>of()))
                .map(held -> Responses.json(
                        head, new Locked(held.stream().map(queues::get).toList())));
    }

    Future<Frame> unlock(Frame frame) {
        Request request = JsonBodies.read(frame.body(), Request.class);
        List<QueueKey> queues = List.copyOf(knownQueues(request).keySet());
        return group(request)
                .compose(group -> session.progress().unlock(group, request.client(), queues))
                .map(Responses.success(frame));
    }

    private Future<Group> group(Request request) {
        String name = JsonBodies.required(request.consumerGroup(), "consumerGroup");
        return session.connection()
                .holdUntil(session.groups()
                        .findOrCreate(
                                name, () -> Session.causedBy(session.connection(), "client " + request.client())));
    }

    /** A queue that does not exist is left out, so that it does not cost the client its other locks. */
    private Map<QueueKey, MessageQueue> knownQueues(Request request) {
        Map<QueueKey, MessageQueue> queues = new LinkedHashMap<>();
        for (MessageQueue queue : JsonBodies.items(request.mqSet())) {
            OpenTopic topic = queue.topic() == null ? null : session.topics().find(queue.topic());
            if (topic != null
                    && queue.queueId() >= 0
                    && queue.queueId() < topic.queues().count()) {
                queues.put(topic.queue(queue.queueId()), queue);
            }
        }
        return queues;
    }
}
