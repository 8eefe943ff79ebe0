package io.sluice.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Checks settings that are each fine alone against one another. A check skips values that were already refused. */
final class Combinations {
    /** RocketMQ's clients find the VIP channel this far below the broker's port. */
    private static final int VIP_PORT_DISTANCE = 2;

    private record Port(String name, int port, Source source) {}

    private Combinations() {}

    static void check(Settings settings, SettingProblems findings) {
        checkPorts(settings, findings);
        checkReachable(settings, findings);
        checkQueues(settings, findings);
        checkStandalone(settings, findings);
        checkLease(settings, findings);
        checkReplicas(settings, findings);
        Protections.check(settings, findings);
    }

    private static void checkPorts(Settings settings, SettingProblems findings) {
        List<Port> ports = new ArrayList<>();
        fixedPort(settings, Role.BROKER, Keys.LISTEN_PORT).ifPresent(broker -> {
            int vipPort = broker.port() - VIP_PORT_DISTANCE;
            if (vipPort < 1) {
                findings.problem(broker.source(), "listenPort must be 0 or above 2: the VIP channel is 2 below it.");
            }
            ports.add(broker);
            ports.add(new Port("the VIP channel (listenPort less 2)", vipPort, broker.source()));
        });
        fixedPort(settings, Role.NAMESRV, Keys.NAMESRV_PORT).ifPresent(ports::add);
        fixedPort(settings, Role.ADMIN, Keys.ADMIN_PORT).ifPresent(ports::add);
        for (Setting<Integer> optional : List.of(Keys.METRICS_PORT, Keys.GRPC_PORT)) {
            settings.usable(optional)
                    .filter(port -> port != 0)
                    .ifPresent(port -> ports.add(new Port(optional.toString(), port, settings.source(optional))));
        }

        addListeners(settings, Role.NAMESRV, Keys.NAMESRV_LISTENERS, ports);
        addListeners(settings, Role.BROKER, Keys.BROKER_LISTENERS, ports);
        addClusterPorts(settings, ports);
        for (int i = 0; i < ports.size(); i++) {
            Port later = ports.get(i);
            for (Port earlier : ports.subList(0, i)) {
                if (earlier.port() == later.port()) {
                    findings.problem(
                            later.source().equals(Source.DEFAULT) ? earlier.source() : later.source(),
                            "%s and %s are both %s. Each needs its own port."
                                    .formatted(earlier.name(), later.name(), later.port()));
                }
            }
        }
    }

    /** RocketMQ listens on every interface unless told otherwise, so a file from there often has only brokerIP1. */
    private static void checkReachable(Settings settings, SettingProblems findings) {
        Optional<String> advertised = settings.usable(Keys.BROKER_IP1);
        if (advertised.isPresent()
                && !HostParser.isLoopback(advertised.get())
                && settings.source(Keys.BIND_ADDRESS).equals(Source.DEFAULT)) {
            findings.warning(
                    settings.source(Keys.BROKER_IP1),
                    "brokerIP1 sends clients to %s, but the node listens only on %s. Set bindAddress too."
                            .formatted(advertised.get(), settings.get(Keys.BIND_ADDRESS)));
        }
    }

    private static void checkQueues(Settings settings, SettingProblems findings) {
        Optional<Integer> read = settings.usable(Keys.READ_QUEUE_NUMS);
        Optional<Integer> write = settings.usable(Keys.WRITE_QUEUE_NUMS);
        if (read.isPresent() && write.isPresent() && write.get() > read.get()) {
            boolean readGiven = settings.find(Keys.READ_QUEUE_NUMS).isPresent();
            findings.warning(
                    settings.source(readGiven ? Keys.READ_QUEUE_NUMS : Keys.WRITE_QUEUE_NUMS),
                    "writeQueueNums is %s but readQueueNums is %s. New topics get as many read queues as write queues."
                            .formatted(write.get(), read.get()));
        }
    }

    private static void checkStandalone(Settings settings, SettingProblems findings) {
        if (settings.has(Keys.CLUSTER_MEMBERS)) {
            return;
        }
        if (settings.usable(Keys.ROLES)
                .filter(roles -> !roles.contains(Role.BROKER))
                .isPresent()) {
            findings.problem(
                    settings.source(Keys.ROLES),
                    "roles leaves out broker, which a node needs unless it has clusterMembers.");
        }
        for (Setting<?> setting : List.of(Keys.CLUSTER_PORT, Keys.CLUSTER_HOST)) {
            if (!settings.source(setting).equals(Source.DEFAULT)) {
                findings.warning(
                        settings.source(setting),
                        setting + " is ignored: a node without clusterMembers opens no cluster port.");
            }
        }
    }

    private static void checkReplicas(Settings settings, SettingProblems findings) {
        int id = settings.usable(Keys.BROKER_ID).orElse(0);
        BrokerRole role = settings.usable(Keys.BROKER_ROLE).orElse(null);
        if (role != null && (role == BrokerRole.SLAVE) != (id > 0)) {
            findings.problem(
                    settings.source(Keys.BROKER_ROLE),
                    "brokerRole is %s and brokerId is %s. A SLAVE has an id above 0, and a master has 0."
                            .formatted(role, id));
        }
        BiConsumer<Setting<?>, Boolean> needsCluster = (setting, asks) -> {
            if (asks && !settings.has(Keys.CLUSTER_MEMBERS)) {
                findings.problem(settings.source(setting), setting + " asks for replicas, which need clusterMembers.");
            }
        };
        needsCluster.accept(Keys.BROKER_ID, id > 0);
        needsCluster.accept(
                Keys.REPLICATION_FACTOR,
                settings.usable(Keys.REPLICATION_FACTOR).orElse(1) > 1);
        needsCluster.accept(Keys.BROKER_ROLE, role == BrokerRole.SYNC_MASTER);
        needsCluster.accept(
                Keys.MIN_IN_SYNC_REPLICAS,
                settings.usable(Keys.MIN_IN_SYNC_REPLICAS).orElse(1) > 1);
    }

    private static void checkLease(Settings settings, SettingProblems findings) {
        Optional<Duration> every = settings.usable(Keys.BROKER_HEARTBEAT_INTERVAL);
        Optional<Duration> lasts = settings.usable(Keys.BROKER_NOT_ACTIVE_TIMEOUT);
        if (every.isPresent()
                && lasts.isPresent()
                && every.get().multipliedBy(2).compareTo(lasts.get()) > 0) {
            boolean timeoutGiven = settings.find(Keys.BROKER_NOT_ACTIVE_TIMEOUT).isPresent();
            findings.problem(
                    settings.source(timeoutGiven ? Keys.BROKER_NOT_ACTIVE_TIMEOUT : Keys.BROKER_HEARTBEAT_INTERVAL),
                    "brokerNotActiveTimeoutMillis (%s) must be at least twice brokerHeartbeatInterval (%s)."
                            .formatted(Units.formatDuration(lasts.get()), Units.formatDuration(every.get())));
        }
    }

    private static void addListeners(Settings settings, Role role, Setting<List<Listener>> setting, List<Port> ports) {
        for (Listener listener : settings.usable(setting).orElse(List.of())) {
            if (hasRole(settings, role) && listener.port() != 0) {
                ports.add(new Port(listener.name() + " in " + setting, listener.port(), settings.source(setting)));
                if (role == Role.BROKER) {
                    String name = "the VIP channel of %s in %s (its port less 2)".formatted(listener.name(), setting);
                    ports.add(new Port(name, listener.port() - VIP_PORT_DISTANCE, settings.source(setting)));
                }
            }
        }
    }

    private static void addClusterPorts(Settings settings, List<Port> ports) {
        int first = settings.usable(Keys.CLUSTER_PORT).orElse(0);
        if (settings.has(Keys.CLUSTER_MEMBERS) && first != 0) {
            Source source = settings.source(Keys.CLUSTER_PORT);
            ports.add(new Port("clusterPort", first, source));
            ports.add(new Port("the event bus (clusterPort plus 1)", first + 1, source));
            ports.add(new Port("the catalog (clusterPort plus 2)", first + 2, source));
            ports.add(new Port("forwarding (clusterPort plus 3)", first + 3, source));
        }
    }

    private static boolean hasRole(Settings settings, Role role) {
        return settings.usable(Keys.ROLES).filter(roles -> roles.contains(role)).isPresent();
    }

    private static Optional<Port> fixedPort(Settings settings, Role role, Setting<Integer> setting) {
        return settings.usable(setting)
                .filter(port -> port != 0 && hasRole(settings, role))
                .map(port -> new Port(setting.name(), port, settings.source(setting)));
    }
}
