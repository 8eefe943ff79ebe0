package io.sluice.config;

import io.sluice.model.Address;
import io.sluice.model.Limits;
import io.sluice.model.Permission;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every setting. Each has RocketMQ's name where RocketMQ has one. */
public final class Keys {
    static final int MAX_PORT = 65_535;

    /** A node uses the next two ports also. */
    static final int MAX_CLUSTER_PORT = MAX_PORT - 2;

    private static final int MAX_FLUSH_INTERVAL_MS = 3_600_000;
    static final String OLD_SEGMENT_SIZE_KEY = "mapedFileSizeCommitLog";

    public static final Setting<Set<Role>> ROLES =
            Setting.of("roles", "namesrv,broker,admin", Parsers::roles, "The parts that this node runs.");

    public static final Setting<Path> STORE_PATH_ROOT_DIR =
            Setting.path("storePathRootDir", "./data", "The directory that holds all data.");

    public static final Setting<String> BIND_ADDRESS =
            Setting.of("bindAddress", "127.0.0.1", HostParser::bound, "The address that every port listens on.");

    public static final Setting<String> BROKER_IP1 =
            Setting.withoutDefault("brokerIP1", HostParser::advertised, "The broker's address in routes.");

    public static final Setting<Integer> NAMESRV_PORT = port("namesrvPort", "9876", "The name server's port.");

    public static final Setting<Integer> LISTEN_PORT = port("listenPort", "10911", "The broker's port.");

    public static final Setting<Integer> ADMIN_PORT = port("adminPort", "8080", "The port of the HTTP API.");
    public static final Setting<Integer> METRICS_PORT = Setting.withoutDefault(
            "metricsPort",
            Parsers.integer(0, MAX_PORT),
            "A port with only health and metrics, for a node of any role.");

    public static final Setting<LogFormat> LOG_FORMAT =
            Setting.of("logFormat", "TEXT", Parsers.oneOf(LogFormat.class), "How each line of the log is written.");
    public static final Setting<String> BROKER_CLUSTER_NAME =
            Setting.of("brokerClusterName", "DefaultCluster", Parsers::name, "The cluster's name.");

    public static final Setting<String> BROKER_NAME =
            Setting.of("brokerName", "broker-a", Parsers::name, "The broker's name.");

    public static final Setting<Integer> BROKER_ID =
            Setting.of("brokerId", "0", Parsers.integer(0, 9999), "Tells apart the nodes with one brokerName.");

    public static final Setting<BrokerRole> BROKER_ROLE = Setting.withoutDefault(
            "brokerRole", Parsers.oneOf(BrokerRole.class), "As in RocketMQ. SYNC_MASTER asks for two copies.");

    /** It has no fixed default: that is a majority of three or more replicas, and otherwise 1. */
    public static final Setting<Integer> MIN_IN_SYNC_REPLICAS = Setting.withoutDefault(
            "minInSyncReplicas",
            Parsers.integer(1, 16),
            "Sends are refused while fewer are in sync. Default: a majority of three or more.");

    public static final Setting<Long> REPLICA_COPY_RATE = Setting.of(
            "replicaCopyRate",
            "128MiB",
            Units::parseBytes,
            "The most that a replica copies a second while it is behind.");

    public static final Setting<List<Listener>> NAMESRV_LISTENERS = Setting.withoutDefault(
            "namesrvListeners", AddressParser::namesrvListeners, "The name server's ports for other networks.");
    public static final Setting<List<Listener>> BROKER_LISTENERS = Setting.withoutDefault(
            "brokerListeners", AddressParser::brokerListeners, "The broker's ports and addresses for other networks.");

    public static final Setting<List<Address>> CLUSTER_MEMBERS = Setting.withoutDefault(
            "clusterMembers", AddressParser::members, "The clusterPort of each of the 1, 3 or 5 first voters.");
    public static final Setting<Integer> CLUSTER_PORT = Setting.of(
            "clusterPort", "5701", Parsers.integer(0, MAX_CLUSTER_PORT), "The first of three ports for other nodes.");
    public static final Setting<String> CLUSTER_HOST =
            Setting.withoutDefault("clusterHost", HostParser::advertised, "Where other nodes reach this one.");
    public static final Setting<Duration> BROKER_HEARTBEAT_INTERVAL = Setting.of(
            "brokerHeartbeatInterval",
            "500ms",
            Parsers.duration(Duration.ofMillis(100), Duration.ofMinutes(1)),
            "How often the broker renews its place in the routes.");
    public static final Setting<Duration> BROKER_NOT_ACTIVE_TIMEOUT = Setting.of(
            "brokerNotActiveTimeoutMillis",
            "3s",
            Parsers.duration(Duration.ofMillis(500), Duration.ofMinutes(10)),
            "How long the broker stays in the routes after a renewal.");

    public static final Setting<Boolean> AUTO_CREATE_TOPIC_ENABLE = Setting.of(
            "autoCreateTopicEnable", "true", Parsers::bool, "Whether a send to an unknown topic creates it.");

    public static final Setting<Boolean> AUTO_CREATE_SUBSCRIPTION_GROUP = Setting.of(
            "autoCreateSubscriptionGroup",
            "true",
            Parsers::bool,
            "Whether a group or a subscription is created on its first use.");

    /** It has no fixed default: the rule is {@code client} until an operator sizes the template. */
    public static final Setting<QueueRule> AUTO_CREATE_QUEUE_RULE = Setting.withoutDefault(
            "autoCreateQueueRule",
            Parsers.oneOf(QueueRule.class),
            "Whether a client that creates a topic can ask for fewer queues than the template has.");

    public static final Setting<Integer> DEFAULT_TOPIC_QUEUE_NUMS = Setting.of(
            "defaultTopicQueueNums",
            "8",
            Parsers.integer(1, Limits.MAX_QUEUES_PER_BROKER),
            "The template's queues on each broker.");

    public static final Setting<Integer> READ_QUEUE_NUMS =
            Setting.overriding(DEFAULT_TOPIC_QUEUE_NUMS, "readQueueNums", "The template's readable queues.");

    public static final Setting<Integer> WRITE_QUEUE_NUMS =
            Setting.overriding(DEFAULT_TOPIC_QUEUE_NUMS, "writeQueueNums", "The template's writable queues.");

    public static final Setting<Permission> PERM =
            Setting.of("perm", "6", Parsers::permission, "The template's permission.");

    public static final Setting<FlushDiskType> FLUSH_DISK_TYPE = Setting.of(
            "flushDiskType",
            "SYNC_FLUSH",
            Parsers.oneOf(FlushDiskType.class),
            "Whether a send is acknowledged after the sync or before it.");

    /** In milliseconds. */
    public static final Setting<Integer> FLUSH_INTERVAL_COMMIT_LOG = Setting.of(
            "flushIntervalCommitLog",
            "500",
            Parsers.millis(MAX_FLUSH_INTERVAL_MS),
            "Milliseconds between background syncs under ASYNC_FLUSH.");

    public static final Setting<Integer> MAX_MESSAGE_SIZE = Setting.of(
            "maxMessageSize", "4MiB", Parsers.bytes(1 << 10, Limits.MAX_BODY_BYTES), "The largest message body.");

    public static final Setting<Integer> MAPPED_FILE_SIZE_COMMIT_LOG = Setting.of(
            "mappedFileSizeCommitLog", "256MiB", Parsers.bytes(64 << 10, 1 << 30), "The size of a log segment.");

    public static final Setting<Duration> FILE_RESERVED_TIME =
            Setting.of("fileReservedTime", "72h", Parsers::retention, "How long messages are kept.");

    public static final Setting<Long> RETENTION_BYTES = Setting.of(
            "retentionBytes", "0", Units::parseBytes, "The log size above which old segments go. 0 is no limit.");

    public static final Setting<Long> DISK_RESERVE_BYTES = Setting.of(
            "diskReserveBytes", "256MiB", Units::parseBytes, "Sends are refused while less than this is free.");

    public static final Setting<Duration> QUEUE_WRITE_GRACE = Setting.of(
            "queueWriteGrace",
            "35s",
            Parsers.duration(Duration.ZERO, Duration.ofHours(1)),
            "How long a queue takes writes after routes stop offering it.");

    public static final Setting<Duration> FILTER_GRACE = Setting.of(
            "filterGrace",
            "5m",
            Parsers.duration(Duration.ZERO, Duration.ofDays(7)),
            "How long a group whose members have different filters keeps messages for a member that has left.");
    public static final Setting<List<Duration>> MESSAGE_DELAY_LEVEL = Setting.of(
            "messageDelayLevel",
            "1s 5s 10s 30s 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m 20m 30m 1h 2h",
            Parsers::delayLevels,
            "The delays that RocketMQ's clients name by level, for messages and for retries.");

    public static final Setting<UrlAllowList> PROXY_ALLOWED_URLS = Setting.withoutDefault(
            "proxyAllowedUrls", UrlAllowList::parse, "Where groups in proxy mode may have messages posted.");

    public static final Setting<UrlAllowList> ALERT_ALLOWED_URLS =
            Setting.withoutDefault("alertAllowedUrls", UrlAllowList::parse, "Where this admin node may post alerts.");

    public static final Setting<Duration> ALERT_INTERVAL = Setting.of(
            "alertInterval",
            "10s",
            Parsers.duration(Duration.ofMillis(50), Duration.ofHours(1)),
            "How often an admin node looks for alerts, and posts them.");

    public static final Setting<Boolean> TRACE_TOPIC_ENABLE = Setting.of(
            "traceTopicEnable", "true", Parsers::bool, "Whether the broker takes the traces that clients send.");

    public static final Setting<Duration> TRANSACTION_TIMEOUT = Setting.of(
            "transactionTimeOut",
            "6s",
            Parsers.duration(Duration.ofMillis(1), Duration.ofDays(1)),
            "How long a transaction may be undecided before a producer is asked about it.");
    public static final Setting<Duration> TRANSACTION_CHECK_INTERVAL = Setting.of(
            "transactionCheckInterval",
            "30s",
            Parsers.duration(Duration.ofMillis(1), Duration.ofDays(1)),
            "How long the broker waits before it asks again.");
    public static final Setting<Integer> TRANSACTION_CHECK_MAX = Setting.of(
            "transactionCheckMax",
            "15",
            Parsers.integer(0, 100_000),
            "How often it asks, before it leaves the transaction to an operator.");
    public static final Setting<Boolean> ACL_ENABLE =
            Setting.of("aclEnable", "false", Parsers::bool, "Whether every caller must be a user, with permission.");

    public static final Setting<Boolean> ALLOW_OPEN_ACCESS = Setting.of(
            "allowOpenAccess",
            "false",
            Parsers::bool,
            "Whether the node may listen beyond loopback without aclEnable.");
    public static final Setting<TrustedProxies> ADMIN_TRUSTED_PROXIES = Setting.withoutDefault(
            "adminTrustedProxies", TrustedProxies::parse, "The reverse proxies whose X-Forwarded-For is believed.");
    public static final Setting<List<String>> ADMIN_ALLOWED_HOSTS = Setting.withoutDefault(
            "adminAllowedHosts", HostParser::names, "Further host names by which the HTTP API may be called.");

    public static final Setting<Path> CLUSTER_SECRET_FILE =
            file("clusterSecretFile", "What all nodes of a cluster know.");

    public static final Setting<TlsMode> TLS_MODE = Setting.withoutDefault(
            "tls.server.mode",
            Parsers.oneOf(TlsMode.class),
            "Whether clients must use TLS. With a certificate they do.");

    public static final Setting<Path> TLS_CERT_PATH =
            file("tls.server.certPath", "The node's certificate and its chain.");

    public static final Setting<Path> TLS_KEY_PATH = file("tls.server.keyPath", "That certificate's key.");

    public static final Setting<Path> TLS_TRUST_CERT_PATH =
            file("tls.server.trustCertPath", "The authorities of clients' certificates.");

    public static final Setting<ClientCertificates> TLS_CLIENT_AUTH = Setting.of(
            "tls.server.need.client.auth",
            "none",
            Parsers.oneOf(ClientCertificates.class),
            "Whether clients must show a certificate.");

    public static final Setting<Integer> MAX_CONNECTIONS_PER_ADDRESS = Setting.of(
            "maxConnectionsPerAddress",
            "10000",
            Parsers.integer(1, 1_000_000),
            "How many connections one address may have to the broker and the name server together.");

    /** Every client says something at least each 30 s. */
    public static final Setting<Integer> MAX_IDLE_SECONDS = Setting.of(
            "serverChannelMaxIdleTimeSeconds",
            "120",
            Parsers.integer(2, 86_400),
            "How long a client may be silent. It has half as long to finish a frame.");

    private static final List<Setting<?>> ALL = List.of(
            ROLES,
            STORE_PATH_ROOT_DIR,
            BIND_ADDRESS,
            BROKER_IP1,
            NAMESRV_PORT,
            LISTEN_PORT,
            ADMIN_PORT,
            METRICS_PORT,
            LOG_FORMAT,
            BROKER_CLUSTER_NAME,
            BROKER_NAME,
            BROKER_ID,
            BROKER_ROLE,
            MIN_IN_SYNC_REPLICAS,
            REPLICA_COPY_RATE,
            NAMESRV_LISTENERS,
            BROKER_LISTENERS,
            CLUSTER_MEMBERS,
            CLUSTER_PORT,
            CLUSTER_HOST,
            BROKER_HEARTBEAT_INTERVAL,
            BROKER_NOT_ACTIVE_TIMEOUT,
            AUTO_CREATE_TOPIC_ENABLE,
            AUTO_CREATE_SUBSCRIPTION_GROUP,
            AUTO_CREATE_QUEUE_RULE,
            DEFAULT_TOPIC_QUEUE_NUMS,
            READ_QUEUE_NUMS,
            WRITE_QUEUE_NUMS,
            PERM,
            QUEUE_WRITE_GRACE,
            PROXY_ALLOWED_URLS,
            ALERT_ALLOWED_URLS,
            ALERT_INTERVAL,
            TRACE_TOPIC_ENABLE,
            TRANSACTION_TIMEOUT,
            TRANSACTION_CHECK_INTERVAL,
            TRANSACTION_CHECK_MAX,
            MESSAGE_DELAY_LEVEL,
            FILTER_GRACE,
            FLUSH_DISK_TYPE,
            FLUSH_INTERVAL_COMMIT_LOG,
            MAX_MESSAGE_SIZE,
            MAPPED_FILE_SIZE_COMMIT_LOG,
            FILE_RESERVED_TIME,
            RETENTION_BYTES,
            DISK_RESERVE_BYTES,
            ACL_ENABLE,
            ALLOW_OPEN_ACCESS,
            ADMIN_ALLOWED_HOSTS,
            ADMIN_TRUSTED_PROXIES,
            CLUSTER_SECRET_FILE,
            TLS_MODE,
            TLS_CERT_PATH,
            TLS_KEY_PATH,
            TLS_TRUST_CERT_PATH,
            TLS_CLIENT_AUTH,
            MAX_CONNECTIONS_PER_ADDRESS,
            MAX_IDLE_SECONDS);

    private static final Set<Setting<?>> OF_CLUSTER = Set.of(
            AUTO_CREATE_TOPIC_ENABLE,
            AUTO_CREATE_SUBSCRIPTION_GROUP,
            AUTO_CREATE_QUEUE_RULE,
            DEFAULT_TOPIC_QUEUE_NUMS,
            READ_QUEUE_NUMS,
            WRITE_QUEUE_NUMS,
            PERM);

    private static final Set<Setting<?>> OF_NODE =
            Set.of(BROKER_HEARTBEAT_INTERVAL, BROKER_NOT_ACTIVE_TIMEOUT, QUEUE_WRITE_GRACE);

    /** Every allow-list that can change belongs here. */
    private static final Set<Setting<?>> OF_FILE = Set.of(PROXY_ALLOWED_URLS, ALERT_ALLOWED_URLS);

    private Keys() {}

    /** Whether a running node follows an edit to it. */
    public static boolean isLive(Setting<?> setting) {
        return scopeOf(setting) != Scope.START;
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
        return ALL;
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
        return Setting.of(name, defaultText, Parsers.integer(0, MAX_PORT), description);
    }

    private static Setting<Path> file(String name, String description) {
        return Setting.path(name, null, description);
    }
}
