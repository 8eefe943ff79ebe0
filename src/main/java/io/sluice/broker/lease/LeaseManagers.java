package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.MemberState;
import io.sluice.broker.group.Presence;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.StartAt;
import io.sluice.wire.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** The lease managers of one event loop. Each joins its group at its first request, and leaves when it is idle. */
final class LeaseManagers {
    private static final int MAX_MANAGERS = 10_000;
    private static final int MAX_FAILING = 16;

    private record Key(long groupId, long topicId, String member) {}

    private final ConsumerServices services;
    private final LeaseServices tools;
    private final Groups groups;
    private final int maxManagers;
    private final Map<Key, Future<LeaseManager>> managers = new HashMap<>();

    /** {@code leased} counts the leases of all the {@code loops}. */
    LeaseManagers(ConsumerServices services, AtomicInteger leased, int loops) {
        this.services = services;
        this.groups = services.groups();
        this.maxManagers = MAX_MANAGERS / loops;
        this.tools = new LeaseServices(
                services, new InFlightTable(services.fetcher(), leased), new Turns(() -> MAX_FAILING));
    }

    Context context() {
        return services.context();
    }

    Future<MessageLeases> receive(ReceiveRequest request) {
        String name = request.member();
        AssignedMember.Identity named = name == null ? null : LeaseManager.named(name, request);
        OpenTopic topic = services.topics().get(request.topicId());
        topic.checkReadable();
        if (request.liteTopics() != null) {
            topic.topic().profile().messageType().checkTakes(topic.name(), MessageType.LITE);
        }
        String actor = named == null ? "consumer group " + request.group() : "client " + named.id();
        Supplier<RequestContext> cause =
                () -> RequestContext.now(actor, request.from().toString());
        return (request.isGrpc()
                        ? groups.findForLeases(request.group(), cause)
                        : groups.findOrCreate(request.group(), cause))
                .compose(group -> {
                    if (request.isForRetries()) {
                        return wakePool(group, topic.id());
                    }
                    Function<AssignedMember.Identity, Future<LeaseManager>> find = identity -> manager(
                            group,
                            identity,
                            request.isGrpc() ? Presence.Kind.GRPC : Presence.Kind.HTTP,
                            () -> start(group, topic, identity, request, cause));
                    return named == null ? pool(group, topic, find) : through(named, group, topic, request, find);
                })
                .compose(manager -> manager.serve(request));
    }

    /** After a restart this may come before any request for messages, so it also wakes a shared group's leases. */
    Future<Settlement.Result> settle(Settlement settlement) {
        Group group = groups.find(settlement.group());
        long topicId = settlement.topicId();
        boolean hasPool = group != null
                && isShared(group)
                && (isAwake(new Key(group.id(), topicId, ""))
                        || services.offsets().hasLeases(group, topicId));
        Future<?> awake = group != null && hasPool ? wakePool(group, topicId) : Future.succeededFuture();
        return awake.compose(ready -> end(settlement));
    }

    /** For a named member whose client has gone. */
    Future<?> leave(String groupName, long topicId, String member) {
        Group group = groups.find(groupName);
        Future<LeaseManager> known = group == null ? null : managers.get(new Key(group.id(), topicId, member));
        return known == null ? Future.succeededFuture() : known.compose(manager -> manager.leave("left"));
    }

    /** Call it every so often. */
    void onTick() {
        for (Future<LeaseManager> each : List.copyOf(managers.values())) {
            if (each.succeeded() && !each.result().isOver()) {
                each.result().skipUnwantedLiteTopics();
                if (each.result().isIdle()) {
                    each.result().leave("fell idle");
                }
            }
        }
        managers.values().removeIf(LeaseManagers::isGone);
    }

    Future<?> stop() {
        return Future.join(managers.values().stream()
                .map(joined ->
                        joined.compose(manager -> manager.leave("stopped")).otherwiseEmpty())
                .toList());
    }

    private Future<Settlement.Result> end(Settlement settlement) {
        List<Long> lapsed = new ArrayList<>();
        Map<QueueLeases, List<InFlightTable.Entry>> ended = new HashMap<>();
        for (long id : settlement.leases()) {
            InFlightTable.Entry entry = tools.inFlight().end(id, settlement.group(), settlement.topicId());
            if (entry == null) {
                lapsed.add(id);
            } else {
                ended.computeIfAbsent(entry.owner(), first -> new ArrayList<>()).add(entry);
            }
        }
        List<Future<?>> writes = new ArrayList<>();
        ended.forEach((owner, own) -> writes.add(owner.settle(own, settlement.answer())));
        return Future.join(writes).map(new Settlement.Result(lapsed));
    }

    /** In a shared group a named manager gets no queues. It only stands for its callers among the members. */
    private Future<LeaseManager> through(
            AssignedMember.Identity named,
            Group group,
            OpenTopic topic,
            ReceiveRequest request,
            Function<AssignedMember.Identity, Future<LeaseManager>> find) {
        services.members().stateOf(group, named.id(), named.address()).check(group);
        return find.apply(named).compose(manager -> {
            manager.keepAlive(request);
            if (!isShared(group)) {
                return Future.succeededFuture(manager);
            }
            services.members().checkActive(group, manager);
            return pool(group, topic, find);
        });
    }

    private static Future<LeaseManager> pool(
            Group group, OpenTopic topic, Function<AssignedMember.Identity, Future<LeaseManager>> find) {
        if (!isShared(group)) {
            throw ErrorCode.NOT_READABLE.exception(
                    "The group '%s' is not in shared mode, so its messages cannot be leased.".formatted(group.name()));
        }
        return find.apply(LeaseManager.pool(topic.id()));
    }

    private Future<LeaseManager> wakePool(Group group, long topicId) {
        return manager(group, LeaseManager.pool(topicId), Presence.Kind.HTTP, Future::succeededFuture);
    }

    private Future<?> start(
            Group group,
            OpenTopic topic,
            AssignedMember.Identity identity,
            ReceiveRequest request,
            Supplier<RequestContext> cause) {
        if (request.isGrpc() && isShared(group)) {
            return groups.subscribe(group, topic, null, cause)
                    .compose(record -> services.starts().startByDefault(group, topic, record, request.startMs()));
        }
        return services.subscribe(
                group, identity.name(), topic, services.starts().pin(new StartAt(request.startMs()), 0), cause);
    }

    /** {@code start} fixes where a new one begins. */
    private Future<LeaseManager> manager(
            Group group, AssignedMember.Identity identity, Presence.Kind kind, Supplier<Future<?>> start) {
        Key key = new Key(group.id(), identity.topicId(), identity.name());
        Future<LeaseManager> known = managers.get(key);
        if (known != null && known.succeeded() && !isGone(known)) {
            LeaseManager manager = known.result();
            // It goes by its first caller's address, which the group may have shut out since.
            if (!manager.isPool()
                    && services.members().stateOf(group, manager.id(), manager.address()) == MemberState.DENIED) {
                manager.leave("lost its first caller");
            } else if (kind == Presence.Kind.GRPC && !manager.filter().equals(identity.filter())) {
                manager.leave("changed its filter");
            }
        }
        if (known != null && !isGone(known)) {
            return known;
        }
        if (managers.size() >= maxManagers) {
            throw ErrorCode.LIMIT_REACHED.exception("A broker has at most " + MAX_MANAGERS
                    + " shared subscriptions and members that consume over HTTP or gRPC.");
        }
        Future<LeaseManager> joined = start.get().compose(started -> join(group, identity, kind));
        managers.put(key, joined);
        return joined;
    }

    /** Completes on a later turn, by when the member has taken the queues that were free. */
    private Future<LeaseManager> join(Group group, AssignedMember.Identity identity, Presence.Kind kind) {
        LeaseManager manager = new LeaseManager(identity, kind, group, tools);
        services.members().join(group, manager);
        return Future.future(granted -> context().runOnContext(later -> granted.complete(manager)));
    }

    private boolean isAwake(Key key) {
        Future<LeaseManager> known = managers.get(key);
        return known != null && !isGone(known);
    }

    private static boolean isShared(Group group) {
        return group.mode() == GroupSettings.Mode.SHARED;
    }

    private static boolean isGone(Future<LeaseManager> manager) {
        return manager.failed() || (manager.succeeded() && manager.result().isOver());
    }
}
