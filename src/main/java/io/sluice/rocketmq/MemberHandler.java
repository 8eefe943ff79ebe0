package io.sluice.rocketmq;

import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.client.Directory;
import io.sluice.broker.group.Standing;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.transaction.Producer;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.JsonBodies;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Heartbeats and group membership. One connection carries all the groups of one client. */
final class MemberHandler {
    private static final int MAX_GROUPS = 1000;
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_SUBSCRIPTIONS = 20_000;

    private record MemberList(List<String> consumerIdList) {}

    private final Session session;
    private final Directory<Producer>.Entry producing;
    private final Directory<Requester>.Entry requester;
    private final Map<String, StockMember> byGroup = new HashMap<>();

    MemberHandler(Session session, Directory<Producer>.Entry producing, Directory<Requester>.Entry requester) {
        this.requester = requester;
        this.producing = producing;
        this.session = session;
    }

    Future<Frame> heartbeat(Frame request) {
        Heartbeat heartbeat = JsonBodies.read(request.body(), Heartbeat.class);
        String clientId = Names.checkClientId(JsonBodies.required(heartbeat.clientID(), "clientID"));
        List<Heartbeat.Consumer> consumers = JsonBodies.items(heartbeat.consumerDataSet());
        checkLimits(consumers, heartbeat.producerGroups().size());
        describeClient(clientId, heartbeat.producerGroups(), consumers);
        producing.set(heartbeat.producerGroups());
        requester.add(session.replies().qualify(clientId));
        leaveAllBut(consumers);
        Frame head = request.head();
        List<Future<StockMember>> joined = consumers.stream()
                .map(consumer -> session.groups()
                        .findOrCreate(
                                groupOf(consumer),
                                consumer.isBroadcast() ? GroupSettings.Mode.BROADCAST : GroupSettings.Mode.CLUSTER,
                                () -> Session.causedBy(session.connection(), "client " + clientId))
                        .map(group -> join(group, clientId, consumer, head)))
                .toList();
        return session.connection().holdUntil(Future.join(joined)).map(done -> Responses.success(head));
    }

    Future<Frame> leave(Frame request) {
        Header header = new Header(request.fields());
        producing.remove(header.text("producerGroup", ""));
        session.client().stopProducing(header.text("producerGroup", ""));
        session.client().leave(header.text("consumerGroup", ""));
        StockMember member = byGroup.remove(header.text("consumerGroup", ""));
        Frame response = Responses.success(request);
        return member == null ? Future.succeededFuture(response) : leave(member).map(response);
    }

    Frame list(Frame request) {
        String name = new Header(request.fields()).text("consumerGroup");
        Group group = session.groups().find(name);
        List<String> ids = group == null ? List.of() : session.members().ids(group, find(name));
        return ids.isEmpty()
                ? request.response(Responses.SYSTEM_ERROR, "The group " + Text.quote(name) + " has no members here.")
                : Responses.json(request, new MemberList(ids));
    }

    @Nullable
    StockMember find(String group) {
        StockMember member = byGroup.get(group);
        return member == null || member.hasEnded() ? null : member;
    }

    /** Whether this connection's client may read for the group, be it a member or not. */
    Standing standingIn(Group group) {
        StockMember member = find(group.name());
        return member != null
                ? member.standing()
                : Standing.of(group, "", session.connection().remoteAddress());
    }

    /**
     * What may be stored of an offset that this client commits; null if nothing. One that passes over tags which
     * another member wants must not take the group past them before that member has read them.
     */
    @Nullable
    Long storable(Group group, String topic, QueueKey queue, long offset) {
        StockMember member = find(group.name());
        if (member == null || !member.readsInPart(topic)) {
            return offset;
        }
        member.noteReached(queue, offset);
        long reached = session.members().reachedByAll(group, topic, queue);
        return reached > Objects.requireNonNullElse(session.progress().committed(group, queue), -1L) ? reached : null;
    }

    Set<String> topics(String group) {
        StockMember member = byGroup.get(group);
        return member == null ? Set.of() : member.topics();
    }

    void close() {
        leaveAllBut(List.of());
    }

    /** This is only for operators to see, so a name that is too long, or one too many, is left out and not refused. */
    private void describeClient(String clientId, List<String> producerGroups, List<Heartbeat.Consumer> consumers) {
        Map<String, Client.Reading> consuming = new HashMap<>();
        consumers.forEach(consumer -> consuming.put(groupOf(consumer), consumer.reading()));
        consuming.keySet().removeIf(name -> name.length() > MAX_NAME_LENGTH);
        session.client().identify(clientId);
        session.client()
                .setGroups(
                        producerGroups.stream()
                                .filter(name -> name.length() <= MAX_NAME_LENGTH)
                                .toList(),
                        consuming);
    }

    /** A heartbeat lists all of a client's groups, so it also makes up for a request to leave that was lost. */
    private void leaveAllBut(List<Heartbeat.Consumer> consumers) {
        Map<String, StockMember> gone = new HashMap<>(byGroup);
        consumers.forEach(consumer -> gone.remove(groupOf(consumer)));
        byGroup.keySet().removeAll(gone.keySet());
        gone.values().forEach(this::leave);
    }

    private StockMember join(Group group, String clientId, Heartbeat.Consumer consumer, Frame heartbeat) {
        StockMember known = find(group.name());
        if (known != null && known.id().equals(clientId)) {
            if (known.update(consumer, System.currentTimeMillis())) {
                session.members().update(group, known);
            }
            return known;
        }
        StockMember member = new StockMember(clientId, group, heartbeat, session.connection(), session.context());
        member.update(consumer, System.currentTimeMillis());
        session.members().join(group, member);
        byGroup.put(group.name(), member);
        if (known != null) {
            leave(known);
        }
        return member;
    }

    /** A consumer sends its last offsets one-way just before it goes. The others must not start without them. */
    private Future<?> leave(StockMember member) {
        return session.progress().settled().andThen(done -> session.members().leave(member.group(), member));
    }

    private static void checkLimits(List<Heartbeat.Consumer> consumers, int producerGroups) {
        int subscriptions = consumers.stream()
                .mapToInt(consumer ->
                        JsonBodies.items(consumer.subscriptionDataSet()).size())
                .sum();
        if (Math.max(consumers.size(), producerGroups) > MAX_GROUPS || subscriptions > MAX_SUBSCRIPTIONS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "A client may be in %s groups of each kind, with %s subscriptions in all."
                            .formatted(MAX_GROUPS, MAX_SUBSCRIPTIONS));
        }
    }

    private static String groupOf(Heartbeat.Consumer consumer) {
        return JsonBodies.required(consumer.groupName(), "groupName");
    }
}
