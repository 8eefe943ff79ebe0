package io.sluice.config;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keys that can ask for a protection that Sluice does not give. Ignoring one would leave the operator believing in it,
 * so a value that asks for it stops the start. Any other value is accepted without remark.
 */
final class UnsupportedKeys {
    private static final Condition TRUE = new Condition(Parsers::bool, "Set it to false");
    private static final Condition FALSE = new Condition(value -> !Parsers.bool(value), "Set it to true");
    private static final Condition ANY = new Condition(value -> !value.isEmpty(), "Remove it");
    private static final Condition SEVERAL =
            new Condition(value -> Parsers.integer(value, 0, Integer.MAX_VALUE) > 1, "Set it to 1");

    private static final Map<String, Rule> RULES = new LinkedHashMap<>();

    static {
        add("RocketMQ 5's own access control (see aclEnable)", TRUE, "authenticationEnabled", "authorizationEnabled");

        String tls = "TLS in RocketMQ's own way (see tls.server.certPath and clusterSecretFile)";
        add(tls, TRUE, "useTLS", "tls.enable", "tls.server.authClient", "tls.client.authServer");
        add(tls, ANY, "tls.config.file", "tls.client.keyPath", "tls.client.certPath", "tls.client.trustCertPath");
        add("an encrypted key", ANY, "tls.server.keyPassword", "tls.client.keyPassword");

        String replication = "RocketMQ's own kind of replication";
        add(replication, SEVERAL, "totalReplicas", "inSyncReplicas");
        add(replication, TRUE, "allAckInSyncStateSet", "asyncLearner", "duplicationEnable");
        add(replication, ANY, "haMasterAddress");

        String failover = "RocketMQ's own kind of failover";
        add(failover, TRUE, "enableDLegerCommitLog", "enableControllerMode", "enableControllerInNamesrv");
        add(failover, TRUE, "enableSlaveActingMaster");

        add("refusing pull consumers", TRUE, "rejectPullConsumerEnable");
        add("closing a whole broker to reads or writes", otherThan("6", "7"), "brokerPermission");
        add("refusing sends until a set time", otherThan("0"), "startAcceptSendRequestTimeStamp");
        add("hiding the list of topics", FALSE, "enableAllTopicList", "enableTopicList");
        add("delivery to light message queues", TRUE, "enableLmq", "enableMultiDispatch");
        add("a store plug-in", ANY, "messageStorePlugIn");
        add("several brokers in one process", ANY, "brokerConfigPaths");
    }

    private record Condition(Predicate<String> isMetBy, String remedy) {}

    private record Rule(String feature, Condition condition) {}

    private UnsupportedKeys() {}

    static Set<String> names() {
        return RULES.keySet();
    }

    /**
     * Why the node cannot start with this value, which is not repeated because it may be a secret.
     *
     * @throws IllegalArgumentException if the value is malformed, so that nobody can tell what it asks for
     */
    static Optional<String> refusal(String key, String value) {
        Rule rule = RULES.get(key);
        if (rule == null || !rule.condition().isMetBy().test(Typography.toAscii(value))) {
            return Optional.empty();
        }
        return Optional.of("%s asks for %s, which Sluice does not support. %s to run without."
                .formatted(key, rule.feature(), rule.condition().remedy()));
    }

    private static Condition otherThan(String... harmless) {
        return new Condition(
                value -> Arrays.stream(harmless).noneMatch(value::equalsIgnoreCase), "Set it to " + harmless[0]);
    }

    private static void add(String feature, Condition condition, String... keys) {
        for (String key : keys) {
            RULES.put(key, new Rule(feature, condition));
        }
    }
}
