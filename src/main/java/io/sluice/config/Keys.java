package io.sluice.config;

import io.sluice.model.Address;
import io.sluice.model.Limits;
import io.sluice.model.Permission;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every setting. Each has RocketMQ's name where RocketMQ has one. */
public final class Keys {
    static final int MAX_PORT = 65_535;

    /** A node uses the next three ports also. */
    static final int MAX_CLUSTER_PORT = MAX_PORT - 3;

    private static final int MAX_FLUSH_INTERVAL_MS = 3_600_000;
    static final String OLD_SEGMENT_SIZE_KEY = "mapedFileSizeCommitLog";

    /** Each setting adds itself as it is declared. */
    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Set<Role>> ROLES =
            setting("roles", "namesrv,broker,admin", Parsers::roles, "The parts that this node runs.");

    public static final Setting<Path> STORE_PATH_ROOT_DIR =
            path("storePathRootDir", "./data", "The directory that holds all data.");

    public static final Setting<String> BIND_ADDRESS =
            setting("bindAddress", "127.0.0.1", HostParser::bound, "The address that every port listens on.");

    public static final Setting<String> BROKER_IP1 =
            withoutDefault("brokerIP1", HostParser::advertised, "The broker's address in routes.");

    public static final Setting<Integer> NAMESRV_PORT = port("namesrvPort", "9876", "The name server's port.");

    public static final Setting<Integer> GRPC_PORT = withoutDefault(
            "grpcPort", Parsers.integer(0, MAX_PORT), "A port with only gRPC, which the name server's has too.");

    public static final Setting<Integer> LISTEN_PORT = port("listenPort", "10911", "The broker's port.");

    public static final Setting<Integer> ADMIN_PORT = port("adminPort", "8080", "The port of the HTTP API.");
    public static final Setting<Integer> METRICS_PORT = withoutDefault(
            "metricsPort",
            Parsers.integer(0, MAX_PORT),
            "A port with only health and metrics, for a node of any role.");

    public static final Setting<LogFormat> LOG_FORMAT =
            setting("logFormat", "TEXT", Parsers.oneOf(LogFormat.class), "How each line of the log is written.");
    public static final Setting<String> BROKER_CLUSTER_NAME =
            setting("brokerClusterName", "DefaultCluster", Parsers::name, "The cluster's name.");

    public static final Setting<String> BROKER_NAME =
            setting("brokerName", "broker-a", Parsers::name, "The broker's name.");

    public static final Setting<Integer> BROKER_ID =
            setting("brokerId", "0", Parsers.integer(0, 9999), "Tells apart the nodes with one brokerName.");

    public static final Setting<BrokerRole> BROKER_ROLE = withoutDefault(
            "brokerRole", Parsers.oneOf(BrokerRole.class), "As in RocketMQ. SYNC_MASTER asks for two copies.");

    /** It has no fixed default: that is decided when a cluster is founded. */
    public static final Setting<Integer> REPLICATION_FACTOR = withoutDefault(
            "replicationFactor",
            Parsers.integer(1, 5),
            "How many nodes hold each broker's log. Default: 3 if three brokers founded the cluster.");

    public static final Setting<String> ZONE = withoutDefault(
            "zone", Parsers::name, "The node's rack or zone. A broker's replicas are spread over zones.");
    /** RocketMQ's clients ask for routes every 30 s. */
    public static final Setting<Duration> HANDOVER_GRACE = setting(
            "handoverGrace",
            "35s",
            Parsers.duration(Duration.ZERO, Duration.ofHours(1)),
            "How long a stopping node forwards RocketMQ's requests after it has handed over.");
    /** It has no fixed default: that is a majority of three or more replicas, and otherwise 1. */
    public static final Setting<Integer> MIN_IN_SYNC_REPLICAS = withoutDefault(
            "minInSyncReplicas",
            Parsers.integer(1, 16),
            "Sends are refused while fewer are in sync. Default: a majority of three or more.");

    public static final Setting<Long> REPLICA_COPY_RATE = setting(
            "replicaCopyRate",
            "128MiB",
            Units::parseBytes,
            "The most that a replica copies a second while it is behind.");

    public static final Setting<List<Listener>> NAMESRV_LISTENERS = withoutDefault(
            "namesrvListeners", AddressParser::namesrvListeners, "The name server's ports for other networks.");
    public static final Setting<List<Listener>> BROKER_LISTENERS = withoutDefault(
            "brokerListeners", AddressParser::brokerListeners, "The broker's ports and addresses for other networks.");

    public static final Setting<List<Address>> CLUSTER_MEMBERS = withoutDefault(
            "clusterMembers", AddressParser::members, "The clusterPort of each of the 1, 3 or 5 first voters.");
    public static final Setting<Integer> CLUSTER_PORT = setting(
            "clusterPort", "5701", Parsers.integer(0, MAX_CLUSTER_PORT), "The first of four ports for other nodes.");
    public static final Setting<String> CLUSTER_HOST =
            withoutDefault("clusterHost", HostParser::advertised, "Where other nodes reach this one.");
    public static final Setting<Duration> BROKER_HEARTBEAT_INTERVAL = setting(
            "brokerHeartbeatInterval",
            "500ms",
            Parsers.duration(Duration.ofMillis(100), Duration.ofMinutes(1)),
            "How often the broker renews its place in the routes.");
    public static final Setting<Duration> BROKER_NOT_ACTIVE_TIMEOUT = setting(
            "brokerNotActiveTimeoutMillis",
            "3s",
            Parsers.duration(Duration.ofMillis(500), Duration.ofMinutes(10)),
            "How long the broker stays in the routes after a renewal.");

    public static final Setting<Boolean> AUTO_CREATE_TOPIC_ENABLE =
            setting("autoCreateTopicEnable", "true", Parsers::bool, "Whether a send to an unknown topic creates it.");

    public static final Setting<Boolean> AUTO_CREATE_SUBSCRIPTION_GROUP = setting(
            "autoCreateSubscriptionGroup",
            "true",
            Parsers::bool,
            "Whether a group or a subscription is created on its first use.");

    /** It has no fixed default: the rule is {@code client} until an operator sizes the template. */
    public static final Setting<QueueRule> AUTO_CREATE_QUEUE_RULE = withoutDefault(
            "autoCreateQueueRule",
            Parsers.oneOf(QueueRule.class),
            "Whether a client that creates a topic can ask for fewer queues than the template has.");

    public static final Setting<Integer> DEFAULT_TOPIC_QUEUE_NUMS = setting(
            "defaultTopicQueueNums",
            "8",
            Parsers.integer(1, Limits.MAX_QUEUES_PER_BROKER),
            "The template's queues on each broker.");

    public static final Setting<Integer> READ_QUEUE_NUMS =
            overriding(DEFAULT_TOPIC_QUEUE_NUMS, "readQueueNums", "The template's readable queues.");

    public static final Setting<Integer> WRITE_QUEUE_NUMS =
            overriding(DEFAULT_TOPIC_QUEUE_NUMS, "writeQueueNums", "The template's writable queues.");

    public static final Setting<Permission> PERM =
            setting("perm", "6", Parsers::permission, "The template's permission.");

    public static final Setting<FlushDiskType> FLUSH_DISK_TYPE = setting(
            "flushDiskType",
            "SYNC_FLUSH",
            Parsers.oneOf(FlushDiskType.class),
            "Whether a send is acknowledged after the sync or before it.");

    /** In milliseconds. */
    public static final Setting<Integer> FLUSH_INTERVAL_COMMIT_LOG = setting(
            "flushIntervalCommitLog",
            "500",
            Parsers.millis(MAX_FLUSH_INTERVAL_MS),
            "Milliseconds between background syncs under ASYNC_FLUSH.");

    public static final Setting<Integer> MAX_MESSAGE_SIZE = setting(
            "maxMessageSize", "4MiB", Parsers.bytes(1 << 10, Limits.MAX_BODY_BYTES), "The largest message body.");

    public static final Setting<Integer> MAPPED_FILE_SIZE_COMMIT_LOG = setting(
            "mappedFileSizeCommitLog", "256MiB", Parsers.bytes(64 << 10, 1 << 30), "The size of a log segment.");

    public static final Setting<Duration> FILE_RESERVED_TIME =
            setting("fileReservedTime", "72h", Parsers::retention, "How long messages are kept.");

    public static final Setting<Long> RETENTION_BYTES = setting(
            "retentionBytes", "0", Units::parseBytes, "The log size above which old segments go. 0 is no limit.");

    public static final Setting<BucketUrl> ARCHIVE_URL = withoutDefault(
            "archiveUrl",
            BucketUrl::parse,
            "Where topics go that outlast the log: s3://BUCKET/PREFIX. Default: a folder.");
    public static final Setting<URI> ARCHIVE_ENDPOINT = withoutDefault(
            "archiveEndpoint", BucketUrl::parseEndpoint, "The URL of a server that is compatible with S3.");
    public static final Setting<String> ARCHIVE_REGION =
            withoutDefault("archiveRegion", Parsers::name, "The bucket's region. Default: from the usual AWS sources.");
    public static final Setting<String> ARCHIVE_ACCESS_KEY = withoutDefault(
            "archiveAccessKey", BucketUrl::parseKey, "The id of the key for S3. Default: from the usual AWS sources.");
    public static final Setting<String> ARCHIVE_SECRET_KEY =
            withoutDefault("archiveSecretKey", BucketUrl::parseKey, "That key's secret.");
    public static final Setting<Long> DISK_RESERVE_BYTES =
            setting("diskReserveBytes", "256MiB", Units::parseBytes, "Sends are refused while less than this is free.");

    public static final Setting<Duration> QUEUE_WRITE_GRACE = setting(
            "queueWriteGrace",
            "35s",
            Parsers.duration(Duration.ZERO, Duration.ofHours(1)),
            "How long a queue takes writes after routes stop offering it.");

    public static final Setting<Duration> FILTER_GRACE = setting(
            "filterGrace",
            "5m",
            Parsers.duration(Duration.ZERO, Duration.ofDays(7)),
            "How long a group whose members have different filters keeps messages for a member that has left.");
    public static final Setting<List<Duration>> MESSAGE_DELAY_LEVEL = setting(
            "messageDelayLevel",
            "1s 5s 10s 30s 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m 20m 30m 1h 2h",
            Parsers::delayLevels,
            "The delays that RocketMQ's clients name by level, for messages and for retries.");

    public static final Setting<UrlAllowList> PROXY_ALLOWED_URLS = withoutDefault(
            "proxyAllowedUrls", UrlAllowList::parse, "Where groups in proxy mode may have messages posted.");

    public static final Setting<UrlAllowList> ALERT_ALLOWED_URLS =
            withoutDefault("alertAllowedUrls", UrlAllowList::parse, "Where this admin node may post alerts.");

    public static final Setting<Duration> ALERT_INTERVAL = setting(
            "alertInterval",
            "10s",
            Parsers.duration(Duration.ofMillis(50), Duration.ofHours(1)),
            "How often an admin node looks for alerts, and posts them.");

    public static final Setting<Boolean> TRACE_TOPIC_ENABLE = setting(
            "traceTopicEnable", "true", Parsers::bool, "Whether the broker takes the traces that clients send.");
    public static final Setting<Boolean> ORDER_MESSAGE_ENABLE = setting(
            "orderMessageEnable",
            "false",
            Parsers::bool,
            "Whether routes carry the queues that updateOrderConf has fixed for a topic.");
    public static final Setting<Boolean> GRPC_TRACES =
            setting("grpcTraceEnable", "false", Parsers::bool, "Whether the node reports traces for its gRPC clients.");

    public static final Setting<Duration> TRANSACTION_TIMEOUT = setting(
            "transactionTimeOut",
            "6s",
            Parsers.duration(Duration.ofMillis(1), Duration.ofDays(1)),
            "How long a transaction may be pending before a producer is asked about it.");
    public static final Setting<Duration> TRANSACTION_CHECK_INTERVAL = setting(
            "transactionCheckInterval",
            "30s",
            Parsers.duration(Duration.ofMillis(1), Duration.ofDays(1)),
            "How long the broker waits before it asks again.");
    public static final Setting<Integer> TRANSACTION_CHECK_MAX = setting(
            "transactionCheckMax",
            "15",
            Parsers.integer(0, 100_000),
            "How often it asks, before it leaves the transaction to an operator.");
    public static final Setting<Integer> BROKER_EVENT_LOOPS = setting(
            "brokerEventLoops",
            "0",
            Parsers.integer(0, 256),
            "Event loops for a broker's connections and leases. 0 is half of the cores, from 1 to 16.");
    public static final Setting<Boolean> ACL_ENABLE =
            setting("aclEnable", "false", Parsers::bool, "Whether every caller must be a user, with permission.");

    public static final Setting<Boolean> ALLOW_OPEN_ACCESS = setting(
            "allowOpenAccess",
            "false",
            Parsers::bool,
            "Whether the node may listen beyond loopback without aclEnable.");
    public static final Setting<TrustedProxies> ADMIN_TRUSTED_PROXIES = withoutDefault(
            "adminTrustedProxies", TrustedProxies::parse, "The reverse proxies whose X-Forwarded-For is believed.");
    public static final Setting<List<String>> ADMIN_ALLOWED_HOSTS = withoutDefault(
            "adminAllowedHosts", HostParser::names, "Further host names by which the HTTP API may be called.");

    public static final Setting<Path> CLUSTER_SECRET_FILE =
            path("clusterSecretFile", null, "What all nodes of a cluster know.");

    public static final Setting<TlsMode> TLS_MODE = withoutDefault(
            "tls.server.mode",
            Parsers.oneOf(TlsMode.class),
            "Whether clients must use TLS. With a certificate they do.");

    public static final Setting<Path> TLS_CERT_PATH =
            path("tls.server.certPath", null, "The node's certificate and its chain.");

    public static final Setting<Path> TLS_KEY_PATH = path("tls.server.keyPath", null, "That certificate's key.");

    public static final Setting<Path> TLS_TRUST_CERT_PATH =
            path("tls.server.trustCertPath", null, "The authorities of clients' certificates.");

    public static final Setting<ClientCertificates> TLS_CLIENT_AUTH = setting(
            "tls.server.need.client.auth",
            "none",
            Parsers.oneOf(ClientCertificates.class),
            "Whether clients must show a certificate.");

    public static final Setting<Integer> MAX_CONNECTIONS_PER_ADDRESS = setting(
            "maxConnectionsPerAddress",
            "10000",
            Parsers.integer(1, 1_000_000),
            "How many connections one address may have to the broker and the name server together.");

    /** Every client says something at least each 30 s. */
    public static final Setting<Integer> MAX_IDLE_SECONDS = setting(
            "serverChannelMaxIdleTimeSeconds",
            "120",
            Parsers.integer(2, 86_400),
            "How long a client may be silent. It has half as long to finish a frame.");

    private static final Set<Setting<?>> OF_CLUSTER = Set.of(
            AUTO_CREATE_TOPIC_ENABLE,
            AUTO_CREATE_SUBSCRIPTION_GROUP,
            AUTO_CREATE_QUEUE_RULE,
            DEFAULT_TOPIC_QUEUE_NUMS,
            READ_QUEUE_NUMS,
            WRITE_QUEUE_NUMS,
            PERM,
            REPLICATION_FACTOR);

    private static final Set<Setting<?>> OF_NODE = Set.of(
            BROKER_HEARTBEAT_INTERVAL,
            BROKER_NOT_ACTIVE_TIMEOUT,
            QUEUE_WRITE_GRACE,
            HANDOVER_GRACE,
            FILE_RESERVED_TIME);

    /** Every allow-list that can change belongs here. */
    private static final Set<Setting<?>> OF_FILE = Set.of(PROXY_ALLOWED_URLS, ALERT_ALLOWED_URLS);

    private Keys() {}

    /** Whether a running node follows an edit to it. */
    public static boolean isLive(Setting<?> setting) {
        return scopeOf(setting) != Scope.START;
    }

    /** Whether its value must not be shown or logged. */
    public static boolean isSecret(Setting<?> setting) {
        return setting.equals(ARCHIVE_ACCESS_KEY) || setting.equals(ARCHIVE_SECRET_KEY);
    }

    public static Scope scopeOf(Setting<?> setting) {
        if (OF_CLUSTER.contains(setting)) {
            return Scope.CLUSTER;
        }
        if (OF_NODE.contains(setting)) {
            return Scope.NODE;
        }
        return OF_FILE.contains(setting) ? Scope.FILE : Scope.START;
    }

    public static List<Setting<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    /** The setting with exactly this name, or with this as its old name in RocketMQ. */
    public static Optional<Setting<?>> named(String key) {
        for (Setting<?> setting : ALL) {
            if (setting.name().equals(key)) {
                return Optional.of(setting);
            }
        }
        return key.equals(OLD_SEGMENT_SIZE_KEY) ? Optional.of(MAPPED_FILE_SIZE_COMMIT_LOG) : Optional.empty();
    }

    private static Setting<Integer> port(String name, String defaultText, String description) {
        return setting(name, defaultText, Parsers.integer(0, MAX_PORT), description);
    }

    private static Setting<Path> path(String name, @Nullable String defaultText, String description) {
        return add(new Setting<>(name, defaultText, null, PathParser::parse, true, description));
    }

    private static <T> Setting<T> setting(
            String name, String defaultText, Function<String, T> parser, String description) {
        return add(new Setting<>(name, defaultText, null, parser, false, description));
    }

    private static <T> Setting<T> withoutDefault(String name, Function<String, T> parser, String description) {
        return add(new Setting<>(name, null, null, parser, false, description));
    }

    /** A setting that has the value of {@code fallback} unless it is given. */
    private static <T> Setting<T> overriding(Setting<T> fallback, String name, String description) {
        return add(new Setting<>(name, null, fallback, fallback::parse, false, description));
    }

    private static <T> Setting<T> add(Setting<T> setting) {
        ALL.add(setting);
        return setting;
    }
}
