package io.sluice.node.internal;

import io.netty.util.NetUtil;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.config.CheckPolicy;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.cluster.replica.InSyncMinimum;
import io.sluice.cluster.replica.Master;
import io.sluice.config.BrokerRole;
import io.sluice.config.FlushDiskType;
import io.sluice.config.Keys;
import io.sluice.config.Listener;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.heap.HeapLimit;
import io.sluice.protocol.BrokerPort;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.log.LogOptions;
import io.sluice.store.log.Replication;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns settings into the options that each part takes. */
final class NodeOptions {
    private NodeOptions() {}

    static InetAddress bound(Settings settings) throws IOException {
        return resolve(settings.get(Keys.BIND_ADDRESS), Keys.BIND_ADDRESS.name());
    }

    /** What clients are told to connect to. */
    static String advertised(Settings settings) throws IOException {
        Optional<String> given = settings.find(Keys.BROKER_IP1);
        if (given.isPresent()) {
            return given.get();
        }
        return bound(settings).isAnyLocalAddress() ? ownAddress() : settings.get(Keys.BIND_ADDRESS);
    }

    static List<AdminVerticle.Scope> httpScopes(Settings settings) {
        List<AdminVerticle.Scope> scopes = new ArrayList<>();
        if (settings.get(Keys.ROLES).contains(Role.ADMIN)) {
            scopes.add(AdminVerticle.Scope.ALL);
        }
        if (settings.find(Keys.METRICS_PORT).isPresent()) {
            scopes.add(AdminVerticle.Scope.MONITORING);
        }
        return scopes;
    }

    /** The node's own broker keeps its log as the settings say. Another node's does as that node has reported. */
    static Broker.LogPolicy logPolicy(Settings settings, Broker broker) {
        return isOwn(settings, broker) || broker.logPolicy() == null ? logPolicy(settings) : broker.logPolicy();
    }

    static BrokerOptions broker(LiveSettings live, Broker broker, Supplier<Catalog> catalog) throws IOException {
        Settings settings = live.atStart();
        return new BrokerOptions(
                broker.cluster(),
                broker.name(),
                bound(settings).getHostAddress(),
                settings.get(Keys.MAX_MESSAGE_SIZE),
                isOwn(settings, broker)
                        ? () -> live.latest().get(Keys.FILE_RESERVED_TIME)
                        : () -> Duration.ofMillis(
                                Objects.requireNonNullElse(catalog.get().findBroker(broker.name()), broker)
                                        .retentionMs()),
                logPolicy(settings, broker).retentionBytes(),
                live::writeGrace,
                new CheckPolicy(
                        settings.get(Keys.TRANSACTION_TIMEOUT).toMillis(),
                        settings.get(Keys.TRANSACTION_CHECK_INTERVAL).toMillis(),
                        settings.get(Keys.TRANSACTION_CHECK_MAX)),
                settings.get(Keys.TRACE_TOPIC_ENABLE),
                settings.get(Keys.MESSAGE_DELAY_LEVEL),
                settings.get(Keys.FILTER_GRACE));
    }

    static List<BrokerPort> brokerPorts(Settings settings) throws IOException {
        String host = advertised(settings);
        InetAddress ip = resolve(host, Keys.BROKER_IP1.name());
        List<BrokerPort> ports =
                new ArrayList<>(List.of(new BrokerPort("", settings.get(Keys.LISTEN_PORT), host, ip, 0)));
        for (Listener listener : settings.find(Keys.BROKER_LISTENERS).orElse(List.of())) {
            // A name for another network need not resolve on this one.
            String outside = Objects.requireNonNull(listener.advertisedHost());
            InetAddress literal = Objects.requireNonNullElse(NetUtil.createInetAddressFromIpAddressString(outside), ip);
            ports.add(new BrokerPort(listener.name(), listener.port(), outside, literal, listener.advertisedPort()));
        }
        return ports;
    }

    static RegisterBroker registration(Settings settings, String nodeId, int logEpoch) {
        return new RegisterBroker(
                nodeId,
                settings.get(Keys.BROKER_NAME),
                settings.get(Keys.BROKER_CLUSTER_NAME),
                settings.get(Keys.FILE_RESERVED_TIME).toMillis(),
                logPolicy(settings),
                settings.get(Keys.BROKER_ID),
                logEpoch,
                HeapLimit.heapBytes(),
                requestContext(settings));
    }

    static RequestContext requestContext(Settings settings) {
        boolean isBroker = settings.get(Keys.ROLES).contains(Role.BROKER);
        return RequestContext.now("settings of " + (isBroker ? settings.get(Keys.BROKER_NAME) : "a node"), "");
    }

    static Master.Options master(Settings settings, Broker broker, String nodeId, SharedDisk disk) {
        boolean asksForTwo =
                isOwn(settings, broker) && settings.find(Keys.BROKER_ROLE).orElse(null) == BrokerRole.SYNC_MASTER;
        return new Master.Options(
                broker.name(),
                nodeId,
                new InSyncMinimum(settings.find(Keys.MIN_IN_SYNC_REPLICAS).orElse(null), asksForTwo ? 2 : 1),
                logPolicy(settings, broker).syncsBeforeAck(),
                () -> disk.committedBytesWithout(broker.name()));
    }

    static LogOptions log(
            Settings settings,
            Broker broker,
            BrokerClock.Source clocks,
            Replication replication,
            ArchiveOptions archive) {
        return LogOptions.of(
                logPolicy(settings, broker).syncsBeforeAck(),
                settings.get(Keys.MAPPED_FILE_SIZE_COMMIT_LOG),
                settings.get(Keys.DISK_RESERVE_BYTES),
                clocks,
                replication,
                archive);
    }

    static Node.Settings clusterWide(Settings settings) {
        Optional<Integer> both = settings.find(Keys.DEFAULT_TOPIC_QUEUE_NUMS);
        return new Node.Settings(
                settings.find(Keys.AUTO_CREATE_TOPIC_ENABLE).orElse(null),
                settings.find(Keys.AUTO_CREATE_QUEUE_RULE).orElse(null),
                settings.find(Keys.READ_QUEUE_NUMS).or(() -> both).orElse(null),
                settings.find(Keys.WRITE_QUEUE_NUMS).or(() -> both).orElse(null),
                settings.find(Keys.PERM).orElse(null),
                settings.find(Keys.AUTO_CREATE_SUBSCRIPTION_GROUP).orElse(null),
                settings.find(Keys.REPLICATION_FACTOR).orElse(null));
    }

    private static boolean isOwn(Settings settings, Broker broker) {
        return broker.name().equals(settings.get(Keys.BROKER_NAME));
    }

    private static Broker.LogPolicy logPolicy(Settings settings) {
        return new Broker.LogPolicy(
                settings.get(Keys.RETENTION_BYTES), settings.get(Keys.FLUSH_DISK_TYPE) == FlushDiskType.SYNC_FLUSH);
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
