package io.sluice.node.internal;

import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.ClusterSecret;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.model.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out a node's place in its cluster from its settings. */
final class ClusterSettings {
    private ClusterSettings() {}

    /** Null if the node is standalone. */
    static @Nullable ClusterOptions read(Settings settings) throws IOException {
        List<Address> seeds = settings.find(Keys.CLUSTER_MEMBERS).orElse(null);
        if (seeds == null) {
            return null;
        }
        InetAddress bound = NodeOptions.bound(settings);
        int given = settings.get(Keys.CLUSTER_PORT);
        int port = given != 0 ? given : ClusterPorts.pickFree(bound.getHostAddress());
        Address address = new Address(host(settings, bound, seeds, port), port);
        Path secretFile = settings.find(Keys.CLUSTER_SECRET_FILE).orElse(null);
        return new ClusterOptions(
                bound.getHostAddress(),
                address,
                seeds,
                List.copyOf(settings.get(Keys.ROLES)),
                settings.find(Keys.ZONE).orElse(null),
                secretFile == null ? null : ClusterSecret.read(secretFile));
    }

    /** A node that finds itself among the members goes by the name that they use for it. */
    private static String host(Settings settings, InetAddress bound, List<Address> seeds, int port) throws IOException {
        Optional<String> known = settings.find(Keys.CLUSTER_HOST)
                .or(() -> seeds.stream()
                        .filter(seed -> seed.port() == port && isHere(seed.host(), bound))
                        .map(Address::host)
                        .findFirst());
        if (known.isPresent()) {
            return known.get();
        }
        return bound.isAnyLocalAddress() ? NodeOptions.advertised(settings) : settings.get(Keys.BIND_ADDRESS);
    }

    private static boolean isHere(String host, InetAddress bound) {
        try {
            return bound.isAnyLocalAddress()
                    ? ClusterPorts.isLocal(host)
                    : InetAddress.getByName(host).equals(bound);
        } catch (IOException notKnownYet) {
            return false;
        }
    }
}
