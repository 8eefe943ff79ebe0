package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.route.Routes;
import io.sluice.model.Address;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** All of a client's subscribers, and the connections that they share. */
public final class ConsumerMembers {
    private static final int MAX_PROBLEMS = 100;

    private final Loop loop;
    private final Network network;
    private final Routes routes;
    private final String clientId;
    private final Set<ConsumerMember> members = new LinkedHashSet<>();
    private final Map<Address, ConsumerLink> links = new HashMap<>();

    /** Why a subscription has stopped, by its group and topic, until the application subscribes to those again. */
    private final Map<String, String> failures = new LinkedHashMap<>();

    private boolean closing;

    public ConsumerMembers(Loop loop, Network network, Routes routes, String clientId) {
        this.loop = loop;
        this.network = network;
        this.routes = routes;
        this.clientId = clientId;
    }

    public Loop loop() {
        return loop;
    }

    /** From any thread. Whether that thread is in a call of one of their blocking handlers. */
    public boolean isCalling() {
        Inbox calling = Handlers.calling();
        return calling != null && calling.loop().equals(loop);
    }

    /** A sentence for each subscription that has failed, or cannot subscribe on one of its brokers. */
    public List<String> problems() {
        return Stream.concat(failures.values().stream(), members.stream().flatMap(ConsumerMember::problems))
                .distinct()
                .limit(MAX_PROBLEMS)
                .toList();
    }

    /** Completes when every member has committed and left. */
    public Future<Void> close() {
        closing = true;
        members.forEach(ConsumerMember::endGracePeriod);
        return Future.join(
                        List.copyOf(members).stream().map(ConsumerMember::leave).toList())
                .mapEmpty();
    }

    public void abort() {
        closing = true;
        List.copyOf(members).forEach(ConsumerMember::abort);
    }

    /** From any thread. */
    ConsumerMember newMember(Inbox inbox, boolean graceful, BooleanSupplier isBusy) {
        return new ConsumerMember(loop, routes, this, inbox, clientId + "#" + UUID.randomUUID(), graceful, isBusy);
    }

    String clientId() {
        return clientId;
    }

    boolean admit(ConsumerMember member) {
        if (closing) {
            member.fail(Network.clientClosed());
            return false;
        }
        // An application that cancels and subscribes again should not wait for its former self.
        members.stream().filter(member::competesWith).forEach(ConsumerMember::endGracePeriod);
        members.add(member);
        failures.remove(member.toString());
        return true;
    }

    void onStopped(ConsumerMember member, Throwable cause) {
        if (failures.size() < MAX_PROBLEMS) {
            failures.put(member.toString(), member + " has stopped. " + cause.getMessage());
        }
    }

    void remove(ConsumerMember member) {
        members.remove(member);
    }

    ConsumerLink linkTo(Address address) {
        links.values().removeIf(ConsumerLink::isGone);
        return links.computeIfAbsent(address, key -> new ConsumerLink(loop, network, key));
    }
}
