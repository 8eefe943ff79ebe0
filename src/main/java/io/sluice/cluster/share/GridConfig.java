package io.sluice.cluster.share;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.spi.MemberAddressProvider;
import com.hazelcast.spi.properties.ClusterProperty;
import com.hazelcast.spi.properties.HazelcastProperty;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.ClusterSecret;
import io.sluice.model.Address;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HexFormat;
import java.util.UUID;

/** Hazelcast's configuration. It is built here, and none is read, because Hazelcast's own turns multicast on. */
final class GridConfig {
    /** The maps are small, and every partition must be moved when a member comes or goes. */
    private static final int PARTITIONS = 13;

    private static final int BACKUPS = 2;

    private GridConfig() {}

    static Config of(ClusterOptions options, UUID clusterId, Collection<Address> members) {
        ClusterSecret secret = options.secret();
        String suffix = secret == null ? "" : "-" + HexFormat.of().formatHex(secret.derive("grid"));
        Config config = new Config().setClusterName("sluice-" + clusterId + suffix);

        config.getJetConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        config.getManagementCenterConfig().setDataAccessEnabled(false);

        // Just after a member has joined, a backup can go astray. A write that waited for it would hold up all of a
        // broker's later routes for 5 s, and brokers write their entries again anyway if any are lost.
        config.addMapConfig(new MapConfig("sluice.*")
                .setBackupCount(0)
                .setAsyncBackupCount(BACKUPS)
                .setStatisticsEnabled(false));

        setNetwork(config, options, members);
        setTimes(config);
        setThreads(config);
        setAllowedClasses(config.getSerializationConfig());
        set(config, ClusterProperty.PARTITION_COUNT, PARTITIONS);
        set(config, ClusterProperty.PHONE_HOME_ENABLED, false);
        set(config, ClusterProperty.SHUTDOWNHOOK_ENABLED, false);
        set(config, ClusterProperty.LOGGING_TYPE, "slf4j");
        set(config, ClusterProperty.HEALTH_MONITORING_LEVEL, "OFF");
        return config;
    }

    /** With an endpoint for members alone, Hazelcast's own clients cannot connect. */
    private static void setNetwork(Config config, ClusterOptions options, Collection<Address> members) {
        Address own = options.address();
        AdvancedNetworkConfig network = config.getAdvancedNetworkConfig().setEnabled(true);
        network.setMemberEndpointConfig(new ServerSocketEndpointConfig()
                .setPort(own.port())
                .setPortAutoIncrement(false)
                .setReuseAddress(true));
        network.getMemberAddressProviderConfig()
                .setEnabled(true)
                .setImplementation(new Addresses(
                        new InetSocketAddress(options.bindHost(), own.port()),
                        new InetSocketAddress(own.host(), own.port())));
        JoinConfig join = network.getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig()
                .setEnabled(true)
                .setConnectionTimeoutSeconds(1)
                .setMembers(members.stream().map(Address::toString).toList());
        set(config, ClusterProperty.SOCKET_BIND_ANY, false);
        set(config, ClusterProperty.SOCKET_SERVER_BIND_ANY, false);
        // It connects from the advertised address, which behind NAT is not this machine's.
        set(config, ClusterProperty.SOCKET_CLIENT_BIND_ANY, !ClusterPorts.isLocal(own.host()));
        set(config, ClusterProperty.PREFER_IPv4_STACK, false); // or it sets that for the whole process
    }

    /** Until a silent member is out, every call to a map may stall. */
    private static void setTimes(Config config) {
        set(config, ClusterProperty.HEARTBEAT_INTERVAL_SECONDS, 1);
        set(config, ClusterProperty.MAX_NO_HEARTBEAT_SECONDS, 3);
        // Hazelcast also takes this as a number of tries, the first five of them without a pause. With too few, a new
        // master expels a healthy member that has not yet missed the old one. A silent member does not hold it up.
        set(config, ClusterProperty.MASTERSHIP_CLAIM_TIMEOUT_SECONDS, 20);
        set(config, ClusterProperty.SOCKET_CONNECT_TIMEOUT_SECONDS, 2);
        set(config, ClusterProperty.WAIT_SECONDS_BEFORE_JOIN, 0);
        set(config, ClusterProperty.MAX_JOIN_SECONDS, 15);
        set(config, ClusterProperty.MAX_JOIN_MERGE_TARGET_SECONDS, 5);
        set(config, ClusterProperty.MERGE_FIRST_RUN_DELAY_SECONDS, 1);
        set(config, ClusterProperty.MERGE_NEXT_RUN_DELAY_SECONDS, 2);
        set(config, ClusterProperty.MEMBER_LIST_PUBLISH_INTERVAL_SECONDS, 2);
        set(config, ClusterProperty.OPERATION_CALL_TIMEOUT_MILLIS, 5000);
        set(config, ClusterProperty.GRACEFUL_SHUTDOWN_MAX_WAIT, 2);
    }

    private static void setThreads(Config config) {
        set(config, ClusterProperty.PARTITION_OPERATION_THREAD_COUNT, 2);
        set(config, ClusterProperty.GENERIC_OPERATION_THREAD_COUNT, 2);
        set(config, ClusterProperty.EVENT_THREAD_COUNT, 2);
        set(config, ClusterProperty.IO_THREAD_COUNT, 1);
    }

    /** Sluice stores bytes. Java deserialization cannot be off altogether: Hazelcast sends its exceptions that way. */
    private static void setAllowedClasses(SerializationConfig serialization) {
        JavaSerializationFilterConfig java = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        java.getWhitelist()
                .addPrefixes("com.hazelcast.", "java.lang.", "[Ljava.lang.StackTraceElement")
                .addClasses("java.util.Collections$EmptyList");
        java.getBlacklist().addPrefixes("java.lang.invoke.", "java.lang.reflect.");
        serialization.setJavaSerializationFilterConfig(java);
        JavaSerializationFilterConfig none = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        none.getWhitelist().addPrefixes("io.sluice.none.");
        serialization.getCompactSerializationConfig().setZeroConfigFilter(none);
    }

    private static void set(Config config, HazelcastProperty property, Object value) {
        config.setProperty(property.getName(), value.toString());
    }

    private record Addresses(InetSocketAddress bound, InetSocketAddress advertised) implements MemberAddressProvider {
        @Override
        public InetSocketAddress getBindAddress() {
            return bound;
        }

        @Override
        public InetSocketAddress getBindAddress(EndpointQualifier endpoint) {
            return bound;
        }

        @Override
        public InetSocketAddress getPublicAddress() {
            return advertised;
        }

        @Override
        public InetSocketAddress getPublicAddress(EndpointQualifier endpoint) {
            return advertised;
        }
    }
}
