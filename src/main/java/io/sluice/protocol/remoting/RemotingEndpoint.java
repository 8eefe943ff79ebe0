package io.sluice.protocol.remoting;

import java.net.InetSocketAddress;

/**
 * The port that a connection came to.
 *
 * @param address the broker's, as it is advertised
 * @param isVipChannel whether it is the one that RocketMQ's clients use beside the usual one
 */
public record RemotingEndpoint(InetSocketAddress address, boolean isVipChannel) {}
