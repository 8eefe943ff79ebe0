package io.sluice.client.internal.route;

import io.sluice.model.Address;
import io.sluice.model.TopicRoute;
import io.sluice.thread.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a topic's route from the answers of name servers that may lag or be partitioned.
 *
 * <p>Ids and versions only grow, so a lower one comes from a server that is behind. "No such topic" has neither. It
 * means a deletion if it comes from the server that gave the route. Otherwise it may be older than the creation.
 */
final class KnownRoute {
    /** A contradiction that lasts this long, while no other name server supports the route, is not lag. */
    private static final long MAX_LAG_MS = 3_000;

    private record RouteVersion(long id, long version) implements Comparable<RouteVersion> {
        static RouteVersion of(TopicRoute route) {
            return new RouteVersion(route.id(), route.version());
        }

        @Override
        public int compareTo(RouteVersion other) {
            return id != other.id ? Long.compare(id, other.id) : Long.compare(version, other.version);
        }
    }

    private @Nullable TopicRoute route;

    /** No route is taken that is older than this. It outlives the route, so a deleted topic does not come back. */
    private RouteVersion floor = new RouteVersion(Long.MIN_VALUE, 0);

    /** The name server that last gave the route. */
    private @Nullable Address confirmedBy;

    private boolean serverWasLost;
    private boolean refused;
    private boolean contradicted;
    private long contradictedAtMs;

    @Nullable
    TopicRoute route() {
        return route;
    }

    /** Whether the last answer was set aside. */
    boolean isContradicted() {
        return contradicted;
    }

    boolean hasOfflineBroker() {
        return route != null && onlineBrokers(route) < route.brokers().size();
    }

    /** Takes the route with which a broker answered a creation. */
    void hearFromBroker(TopicRoute created) {
        if (route == null || RouteVersion.of(created).compareTo(floor) > 0) {
            accept(created, null);
        }
    }

    /** Takes the answer of the name server in use, unless that is behind. */
    void hear(Address server, @Nullable TopicRoute said) {
        boolean fromSameServer = server.equals(confirmedBy);
        if (said != null && RouteVersion.of(said).compareTo(floor) >= 0) {
            accept(said, server);
        } else if (said != null) {
            // A server goes back to an older route only if it was started again on empty data, where ids start again.
            boolean startedAgain = fromSameServer && serverWasLost;
            // With no route there is nothing to lose: if the topic is gone after all, its brokers will say so.
            if ((route == null && fromSameServer) || (noteContradiction() && (startedAgain || route == null))) {
                accept(said, server);
            }
        } else if (route == null || fromSameServer || refused || noteContradiction()) {
            floor = route != null && fromSameServer ? new RouteVersion(floor.id(), Long.MAX_VALUE) : floor;
            route = null;
            contradicted = false;
        }
    }

    /** Whether another name server, which gave this, knows more than the one in use. */
    boolean isImprovedBy(TopicRoute said) {
        int order = RouteVersion.of(said).compareTo(floor);
        if (order != 0) {
            return order > 0;
        }
        return route == null || contradicted || onlineBrokers(said) > onlineBrokers(route);
    }

    /** A broker has refused what the route allows, so a name server that knows no such topic is believed. */
    void noteRefusal() {
        refused = true;
    }

    void noteLost(Address server) {
        serverWasLost |= server.equals(confirmedBy);
    }

    private void accept(TopicRoute said, @Nullable Address server) {
        route = said;
        floor = RouteVersion.of(said);
        confirmedBy = server;
        serverWasLost = false;
        refused = false;
        contradicted = false;
    }

    /** Returns whether it has gone on for too long to be lag. */
    private boolean noteContradiction() {
        if (!contradicted) {
            contradicted = true;
            contradictedAtMs = MonotonicClock.nowMs();
        }
        return MonotonicClock.nowMs() - contradictedAtMs >= MAX_LAG_MS;
    }

    private static long onlineBrokers(TopicRoute route) {
        return route.brokers().stream()
                .filter(broker -> broker.master() != null)
                .count();
    }
}
