package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.client.Directory;
import io.sluice.broker.group.MemberState;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.transaction.TransactionProducer;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Heartbeats and group membership. One connection carries all the groups of one client. */
final class MemberHandler {
    private static final int MAX_GROUPS = 1000;
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_SUBSCRIPTIONS = 20_000;

    private record MemberList(List<String> consumerIdList) {}

    private final Session session;
    private final Directory<TransactionProducer>.Entry producing;
    private final Directory<Requester>.Entry requester;
    private final CommitGuard commits;
    private final @Nullable VipChannel vip;
    private final Map<String, RemotingMember> byGroup = new HashMap<>();

    MemberHandler(
            Session session,
            Directory<TransactionProducer>.Entry producing,
            Directory<Requester>.Entry requester,
            CommitGuard commits,
            RunningInfos infos) {
        this.commits = commits;
        this.vip = session.isVipChannel() ? new VipChannel(session, infos) : null;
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

        List<Future<RemotingMember>> joined = consumers.stream()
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
        RemotingMember member = byGroup.remove(header.text("consumerGroup", ""));
        Frame response = Responses.success(request);
        return member == null ? Future.succeededFuture(response) : leave(member).map(response);
    }

    Future<Frame> list(Frame request) {
        String name = new Header(request.fields()).text("consumerGroup");
        Group group = session.groups().find(name);
        Frame head = request.head();
        Future<List<String>> ids = group == null ? Future.succeededFuture(List.of()) : idsIn(group, head);
        return ids.map(found -> found.isEmpty()
                ? head.response(Responses.SYSTEM_ERROR, "The group " + Text.quote(name) + " has no members here.")
                : Responses.json(head, new MemberList(found)));
    }

    /** Those among whom this connection's client is to divide the group's queues. */
    Future<List<String>> idsIn(Group group, Frame request) {
        Future<@Nullable RemotingMember> asker = vip == null || find(group.name()) != null
                ? Future.succeededFuture(find(group.name()))
                : vip.identify(group, request);
        return asker.map(member -> session.members().ids(group, member));
    }

    /** The member that a request about the queue comes from, be it on that member's VIP channel. */
    @Nullable
    RemotingMember find(Group group, @Nullable QueueKey queue) {
        RemotingMember own = find(group.name());
        return own != null || vip == null ? own : vip.find(group, queue);
    }

    /** Of the connection on which the client pulls. */
    CommitGuard commitsOf(@Nullable RemotingMember member) {
        return member == null ? commits : member.commits();
    }

    @Nullable
    RemotingMember find(String group) {
        RemotingMember member = byGroup.get(group);
        return member == null || member.hasEnded() ? null : member;
    }

    /** Whether this connection's client may read for the group, be it a member or not. */
    MemberState standingIn(Group group) {
        RemotingMember member = find(group, null);
        return member != null
                ? member.standing()
                : MemberState.of(group, "", session.connection().remoteAddress());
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
        Map<String, RemotingMember> gone = new HashMap<>(byGroup);
        consumers.forEach(consumer -> gone.remove(groupOf(consumer)));
        byGroup.keySet().removeAll(gone.keySet());
        gone.values().forEach(this::leave);
    }

    private RemotingMember join(Group group, String clientId, Heartbeat.Consumer consumer, Frame heartbeat) {
        RemotingMember known = find(group.name());
        if (known != null && known.id().equals(clientId)) {
            if (known.update(consumer, session.fetcher().nowMs())) {
                session.members().update(group, known);
            }
            return known;
        }
        RemotingMember member = new RemotingMember(clientId, group, heartbeat, session, commits);
        member.update(consumer, session.fetcher().nowMs());
        session.members().join(group, member);
        byGroup.put(group.name(), member);
        if (known != null) {
            leave(known);
        }
        return member;
    }

    /** A consumer sends its last offsets one-way just before it goes. The others must not start without them. */
    private Future<?> leave(RemotingMember member) {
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
