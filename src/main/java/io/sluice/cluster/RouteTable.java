package io.sluice.cluster;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Membership;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Names;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.TopicRoute;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds routes, with the addresses that the clients of one listener should use. Thread-safe.
 *
 * @param listener empty for the usual ports
 */
public record RouteTable(Serving serving, String listener, RouteRequests requests) {
    private static final long OPEN_WITHIN_MS = 3_000;
    private static final long OPEN_POLL_MS = 20;

    public RouteTable(Serving serving) {
        this(serving, "", new RouteRequests());
    }

    public RouteTable forListener(String name) {
        return new RouteTable(serving, name, requests);
    }

    /** Throws {@code NO_SUCH_TOPIC} if the topic does not exist. */
    public TopicRoute route(String name) {
        Catalog now = serving.catalog();
        Topic recorded = now.findTopic(name);
        Topic topic = recorded != null ? recorded : GroupTopics.find(now, name);
        if (topic == null) {
            throw Existing.noSuchTopic(name);
        }
        List<Broker> brokers = new ArrayList<>();
        topic.placement().keySet().forEach(broker -> brokers.add(Objects.requireNonNull(now.findBroker(broker))));
        if (name.equals(Names.TEMPLATE)) {
            return new TopicRoute(name, topic.id(), topic.version(), templateRoutes(topic, brokers));
        }
        List<BrokerRoute> routes = new ArrayList<>();
        brokers.forEach(broker -> routes.add(routeOn(topic, broker, topic.routedOn(broker))));
        return new TopicRoute(name, topic.id(), topic.version(), routes);
    }

    /**
     * As {@link #route}, but waits briefly for all brokers to open a topic that has just changed. RocketMQ's clients
     * would cache an incomplete route for 30 s.
     */
    public Future<TopicRoute> settledRoute(String name, Context context) {
        CompletableFuture<Void> settled = serving.whenSettled(name);
        Future<Void> ready = settled.isDone() ? Future.succeededFuture() : Future.fromCompletionStage(settled, context);
        return ready.map(done -> route(name));
    }

    /**
     * For a caller that will not retry. It waits longer than {@link #settledRoute} for a live broker that has not
     * opened the topic yet, unless {@code willDo} accepts the route without that broker.
     */
    public Future<TopicRoute> openedRoute(String name, Predicate<TopicRoute> willDo, Context context) {
        long untilMs = MonotonicClock.nowMs() + OPEN_WITHIN_MS;
        return settledRoute(name, context).compose(route -> awaitOpening(route, willDo, context.owner(), untilMs));
    }

    /** The same, for a caller that can use any of the topic's brokers. */
    public Future<TopicRoute> openedRoute(String name, Context context) {
        return openedRoute(name, route -> route.brokers().stream().anyMatch(on -> on.master() != null), context);
    }

    /** As {@link #settledRoute}, for a name server's client, which is counted. */
    public Future<TopicRoute> requestedRoute(String name, Context context) {
        return settledRoute(name, context)
                .andThen((route, failure) -> (failure == null ? requests.found() : requests.missing()).increment());
    }

    /** Where clients are sent for the broker, also while its master changes. Null if it is down. */
    public @Nullable Address findAddress(String broker) {
        ReplicaEndpoint standIn = serving.findStandIn(broker);
        LiveBroker live = serving.findBroker(broker);
        return standIn != null ? standIn.addressFor(listener) : live == null ? null : live.addressFor(listener);
    }

    /** In the order of their names. */
    public List<LiveBroker> liveBrokers() {
        return serving.brokers().stream()
                .sorted(Comparator.comparing(LiveBroker::name))
                .toList();
    }

    /**
     * The addresses of the other in-sync replicas, by broker id, without those whose nodes are stopping. Clients know
     * the master as id 0, so the replica that has id 0 is listed under the master's own id.
     */
    public Map<Integer, Address> standbysOf(String broker) {
        Catalog now = serving.catalog();
        ReplicaSet set = now.replicasOf(broker);
        ReplicaSet.Replica master = set.master() == null ? null : set.find(set.master());
        Map<Integer, Address> addresses = new TreeMap<>();
        for (ReplicaSet.Replica replica : set.replicas()) {
            ReplicaEndpoint standby = serving.findEndpoint(broker, replica.nodeId());
            boolean stands = replica.standing() == ReplicaSet.Standing.IN_SYNC
                    && now.membershipOf(replica.nodeId()).condition() != Membership.Condition.STOPPING;
            if (standby != null && master != null && stands && !replica.equals(master)) {
                int id = replica.brokerId() == 0 ? master.brokerId() : replica.brokerId();
                addresses.put(id, standby.addressFor(listener));
            }
        }
        return addresses;
    }

    /** Every address at which one of the broker's replicas listens. A message's offset id may name any of them. */
    public Stream<Address> addressesOf(LiveBroker broker) {
        Stream<Address> ofReplicas = serving.catalog().replicasOf(broker.name()).replicas().stream()
                .flatMap(replica -> Stream.ofNullable(serving.findEndpoint(broker.name(), replica.nodeId())))
                .flatMap(endpoint -> endpoint.addresses().values().stream());
        return Stream.of(Stream.of(broker.address()), broker.listeners().values().stream(), ofReplicas)
                .flatMap(each -> each);
    }

    private Future<TopicRoute> awaitOpening(TopicRoute route, Predicate<TopicRoute> willDo, Vertx vertx, long untilMs) {
        boolean isOpening = false;
        for (BrokerRoute on : route.brokers()) {
            isOpening |= on.master() == null && serving.findBroker(on.broker()) != null;
        }
        return isOpening && !willDo.test(route) && MonotonicClock.nowMs() < untilMs
                ? vertx.timer(OPEN_POLL_MS).compose(later -> awaitOpening(route(route.topic()), willDo, vertx, untilMs))
                : Future.succeededFuture(route);
    }

    /**
     * RocketMQ's clients send a new topic's messages by this route, so it has the brokers that the topic will be on. It
     * is always writable, and lists all brokers if none is eligible, so that a producer gets the reason for a refusal.
     */
    private List<BrokerRoute> templateRoutes(Topic template, List<Broker> brokers) {
        boolean anyEligible =
                brokers.stream().anyMatch(broker -> broker.isEligible() && serving.findBroker(broker.name()) != null);
        return brokers.stream()
                .filter(broker -> broker.isEligible() || !anyEligible)
                .map(broker -> routeOn(template, broker, writable(template.routedOn(broker))))
                .toList();
    }

    private BrokerRoute routeOn(Topic topic, Broker broker, Queues routed) {
        ReplicaEndpoint standIn = serving.findStandIn(broker.name());
        if (standIn != null) {
            return new BrokerRoute(broker.cluster(), broker.name(), standIn.addressFor(listener), routed);
        }

        LiveBroker live = serving.findBroker(broker.name());
        if (live != null && GroupTopics.isDerived(topic.id())) {
            return new BrokerRoute(broker.cluster(), broker.name(), live.addressFor(listener), routed);
        }
        OpenQueues open = live == null ? null : serving.findQueues(live, topic);
        if (live == null || open == null) {
            return new BrokerRoute(broker.cluster(), broker.name(), null, routed);
        }
        Queues served = new Queues(
                Math.min(routed.readQueues(), open.count()),
                Math.min(routed.writeQueues(), open.count()),
                routed.permission());
        return new BrokerRoute(broker.cluster(), broker.name(), live.addressFor(listener), served);
    }

    private static Queues writable(Queues queues) {
        Permission permission = queues.permission().canRead() ? Permission.READ_WRITE : Permission.WRITE;
        return new Queues(queues.readQueues(), queues.writeQueues(), permission);
    }
}
