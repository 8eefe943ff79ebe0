package io.sluice.node.internal;

import io.sluice.broker.BrokerOptions;
import io.sluice.catalog.Node;
import io.sluice.config.FlushDiskType;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.store.log.LogOptions;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Optional;

/** Turns settings into the options that each part takes. */
final class NodeOptions {
    private NodeOptions() {}

    static BrokerOptions broker(Settings settings) throws IOException {
        String host = settings.get(Keys.BIND_ADDRESS);
        InetAddress bound = resolve(host, Keys.BIND_ADDRESS.name());
        Optional<String> given = settings.find(Keys.BROKER_IP1);
        String advertised = given.isPresent() ? given.get() : bound.isAnyLocalAddress() ? ownAddress() : host;
        return new BrokerOptions(
                settings.get(Keys.BROKER_CLUSTER_NAME),
                settings.get(Keys.BROKER_NAME),
                bound.getHostAddress(),
                advertised,
                resolve(advertised, Keys.BROKER_IP1.name()),
                settings.get(Keys.LISTEN_PORT),
                settings.get(Keys.MAX_MESSAGE_SIZE),
                settings.get(Keys.FILE_RESERVED_TIME),
                settings.get(Keys.RETENTION_BYTES),
                () -> settings.get(Keys.QUEUE_WRITE_GRACE));
    }

    static LogOptions log(Settings settings) {
        return LogOptions.of(
                settings.get(Keys.FLUSH_DISK_TYPE) == FlushDiskType.SYNC_FLUSH,
                settings.get(Keys.MAPPED_FILE_SIZE_COMMIT_LOG),
                settings.get(Keys.DISK_RESERVE_BYTES));
    }

    static Node.Settings clusterWide(Settings settings) {
        Optional<Integer> both = settings.find(Keys.DEFAULT_TOPIC_QUEUE_NUMS);
        return new Node.Settings(
                settings.find(Keys.AUTO_CREATE_TOPIC_ENABLE).orElse(null),
                settings.find(Keys.AUTO_CREATE_QUEUE_RULE).orElse(null),
                settings.find(Keys.READ_QUEUE_NUMS).or(() -> both).orElse(null),
                settings.find(Keys.WRITE_QUEUE_NUMS).or(() -> both).orElse(null),
                settings.find(Keys.PERM).orElse(null));
    }

    private static InetAddress resolve(String host, String setting) throws IOException {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new IOException(setting + " is " + host + ", which does not resolve to an address.", e);
        }
    }

    /** A node that listens everywhere must still name one address in its routes. */
    private static String ownAddress() throws IOException {
        for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            for (InetAddress address : Collections.list(network.getInetAddresses())) {
                boolean reachable = !address.isLoopbackAddress() && !address.isLinkLocalAddress();
                if (network.isUp() && reachable && address instanceof Inet4Address) {
                    return address.getHostAddress();
                }
            }
        }
        return InetAddress.getLoopbackAddress().getHostAddress();
    }
}
