package io.sluice.cluster.share;

import io.sluice.catalog.Node;
import io.sluice.cluster.Serving;
import io.sluice.config.Role;

/** Notices brokers whose lease renewals do not arrive here, because they are down or unreachable. For one thread. */
final class SilentBrokers {
    private static final int CHECKS_BETWEEN_CALLS = 3;

    private final Serving serving;
    private final LivenessTable leases;
    private int checksWithSilence;

    SilentBrokers(Serving serving, LivenessTable leases) {
        this.serving = serving;
        this.leases = leases;
    }

    /** True at every few checks while there is such a broker. */
    boolean isTimeToCall() {
        boolean silence = serving.catalog()
                .members()
                .filter(node -> node.member().roles().contains(Role.BROKER))
                .map(Node::broker)
                .anyMatch(broker -> broker != null && !leases.isRenewed(broker));
        checksWithSilence = silence ? checksWithSilence + 1 : 0;
        return silence && checksWithSilence % CHECKS_BETWEEN_CALLS == 0;
    }
}
