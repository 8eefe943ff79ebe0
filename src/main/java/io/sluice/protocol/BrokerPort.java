package io.sluice.protocol;

import io.sluice.model.Address;
import java.net.InetAddress;

/**
 * A port that a broker listens on, and how its clients reach it.
 *
 * @param listener empty for {@code listenPort}
 * @param port 0 picks a free one
 * @param advertisedIp for RocketMQ's message ids, which have no room for a name
 * @param advertisedPort 0 if it is the port that is listened on
 */
public record BrokerPort(
        String listener, int port, String advertisedHost, InetAddress advertisedIp, int advertisedPort) {
    /** RocketMQ's clients with {@code vipChannelEnabled} dial this far below the broker's port. */
    static final int VIP_PORT_BELOW = 2;

    /** Each replica takes its port and that of its VIP channel. */
    private static final int PORTS_PER_SLOT = 3;

    /** The same port of the replica that has that slot on this node. */
    public BrokerPort inSlot(int slot) {
        int above = PORTS_PER_SLOT * slot;
        return new BrokerPort(
                listener,
                port == 0 ? 0 : port + above,
                advertisedHost,
                advertisedIp,
                advertisedPort == 0 ? 0 : advertisedPort + above);
    }

    Address advertised(int actualPort) {
        return new Address(advertisedHost, advertisedPort == 0 ? actualPort : advertisedPort);
    }
}
