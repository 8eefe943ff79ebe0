package io.sluice.config;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Pattern;

/** The reverse proxies in front of the HTTP API, which say in {@code X-Forwarded-For} whose request they pass on. */
public record TrustedProxies(List<IpSubnetFilterRule> blocks) {
    public static final TrustedProxies NONE = new TrustedProxies(List.of());

    private static final int MAX_BLOCKS = 256;

    /** Some proxies add the port. */
    private static final Pattern WITH_PORT = Pattern.compile("^(\\[[^]]*]|[0-9.]+):[0-9]+$");

    static TrustedProxies parse(String text) {
        List<IpSubnetFilterRule> blocks =
                Parsers.words(text).map(TrustedProxies::block).toList();
        if (blocks.size() > MAX_BLOCKS) {
            throw new IllegalArgumentException("There are more than " + MAX_BLOCKS + " addresses.");
        }
        return new TrustedProxies(blocks);
    }

    /**
     * Who made a request. Each proxy appends the address of its own peer, and a client may have written anything before
     * that, so the list is read from its end, and only as far as it was written by these proxies.
     *
     * @param forwardedFor the request's {@code X-Forwarded-For} headers
     */
    public InetSocketAddress clientOf(InetSocketAddress peer, List<String> forwardedFor) {
        InetSocketAddress client = peer;
        String[] hops = String.join(",", forwardedFor).split(",", -1);
        for (int i = hops.length - 1; i >= 0 && contains(client); i--) {
            String host = WITH_PORT.matcher(hops[i].strip()).replaceFirst("$1");
            InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
            if (address == null) {
                break;
            }
            client = new InetSocketAddress(address, peer.getPort());
        }
        return client;
    }

    private boolean contains(InetSocketAddress address) {
        return blocks.stream().anyMatch(block -> block.matches(address));
    }

    private static IpSubnetFilterRule block(String text) {
        String[] parts = text.split("/", 2);
        InetAddress network = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        if (network == null) {
            throw Parsers.bad(text, "is not an IP address or a block, such as 10.0.0.7 or 10.0.0.0/8.");
        }
        int bits = network.getAddress().length * Byte.SIZE;
        int prefixBits = parts.length == 1 ? bits : Parsers.integer(parts[1], 1, bits);
        return new IpSubnetFilterRule(network, prefixBits, IpFilterRuleType.ACCEPT);
    }
}
