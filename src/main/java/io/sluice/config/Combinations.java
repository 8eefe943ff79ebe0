package io.sluice.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks settings that are each fine alone against one another. A check skips values that were already refused. */
final class Combinations {
    /** RocketMQ's clients find the VIP channel this far below the broker's port. */
    private static final int VIP_PORT_DISTANCE = 2;

    private record Listener(String name, int port, Source source) {}

    private Combinations() {}

    static void check(Settings settings, Findings findings) {
        checkPorts(settings, findings);
        checkReachable(settings, findings);
        checkQueues(settings, findings);
    }

    private static void checkPorts(Settings settings, Findings findings) {
        List<Listener> listeners = new ArrayList<>();
        fixedPort(settings, Role.BROKER, Keys.LISTEN_PORT).ifPresent(broker -> {
            int vipPort = broker.port() - VIP_PORT_DISTANCE;
            if (vipPort < 1) {
                findings.problem(broker.source(), "listenPort must be 0 or above 2: the VIP channel is 2 below it.");
            }
            listeners.add(broker);
            listeners.add(new Listener("the VIP channel (listenPort less 2)", vipPort, broker.source()));
        });
        fixedPort(settings, Role.NAMESRV, Keys.NAMESRV_PORT).ifPresent(listeners::add);
        fixedPort(settings, Role.ADMIN, Keys.ADMIN_PORT).ifPresent(listeners::add);

        for (int i = 0; i < listeners.size(); i++) {
            Listener later = listeners.get(i);
            for (Listener earlier : listeners.subList(0, i)) {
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
    private static void checkReachable(Settings settings, Findings findings) {
        Optional<String> advertised = usable(settings, Keys.BROKER_IP1);
        if (advertised.isPresent()
                && !HostParser.isLoopback(advertised.get())
                && settings.source(Keys.BIND_ADDRESS).equals(Source.DEFAULT)) {
            findings.warning(
                    settings.source(Keys.BROKER_IP1),
                    "brokerIP1 sends clients to %s, but the node listens only on %s. Set bindAddress too."
                            .formatted(advertised.get(), settings.get(Keys.BIND_ADDRESS)));
        }
    }

    private static void checkQueues(Settings settings, Findings findings) {
        Optional<Integer> read = usable(settings, Keys.READ_QUEUE_NUMS);
        Optional<Integer> write = usable(settings, Keys.WRITE_QUEUE_NUMS);
        if (read.isPresent() && write.isPresent() && write.get() > read.get()) {
            boolean readGiven = settings.find(Keys.READ_QUEUE_NUMS).isPresent();
            findings.warning(
                    settings.source(readGiven ? Keys.READ_QUEUE_NUMS : Keys.WRITE_QUEUE_NUMS),
                    "writeQueueNums is %s but readQueueNums is %s. Consumers do not read queues beyond readQueueNums."
                            .formatted(write.get(), read.get()));
        }
    }

    private static Optional<Listener> fixedPort(Settings settings, Role role, Setting<Integer> setting) {
        return usable(settings, Keys.ROLES)
                .filter(roles -> roles.contains(role))
                .flatMap(roles -> usable(settings, setting))
                .filter(port -> port != 0)
                .map(port -> new Listener(setting.name(), port, settings.source(setting)));
    }

    private static <T> Optional<T> usable(Settings settings, Setting<T> setting) {
        try {
            return settings.text(setting).map(setting::parse);
        } catch (IllegalArgumentException alreadyReported) {
            return Optional.empty();
        }
    }
}
