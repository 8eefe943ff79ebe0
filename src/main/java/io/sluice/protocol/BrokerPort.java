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

    Address advertised(int actualPort) {
        return new Address(advertisedHost, advertisedPort == 0 ? actualPort : advertisedPort);
    }
}
