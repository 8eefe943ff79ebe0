package io.sluice.protocol.remoting.remote;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.catalog.SystemTopics;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.MessageType;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.GroupRetryPolicy;
import io.sluice.protocol.remoting.codec.RequestCode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one of RocketMQ's masters has for applications, without its own topics and groups.
 *
 * @param offsets by topic, group and queue
 * @param popping the groups that are in pop mode
 * @param pending the messages that an import cannot take along
 */
public record Inventory(
        String broker,
        Address address,
        Map<String, TopicConfig> topics,
        Map<String, GroupConfig> groups,
        Map<String, Map<String, Map<Integer, Long>>> offsets,
        Set<String> popping,
        List<Omission> pending) {
    private static final int CONSUME_MODES = 402;
    private static final String MASTER = "0";

    private static final Pattern USUAL_ATTRIBUTE = Pattern.compile(
            "message\\.type=(UNSPECIFIED)?|queue\\.type=SimpleCQ|cleanup\\.policy=DELETE|reserve\\.time=-1");
    private static final Pattern OWN_GROUP = Pattern.compile(
            "TOOLS_CONSUMER|FILTERSRV_CONSUMER|SELF_TEST_C_GROUP|CID_ONS-HTTP-PROXY|CID_ONSAPI_.*|CID_RMQ_SYS_.*");

    /** Only RocketMQ 5 has attributes. */
    public record TopicConfig(
            int readQueueNums,
            int writeQueueNums,
            int perm,
            @Nullable Map<String, String> attributes) {
        private static final int PERMISSION_BITS = 6;
        private static final String MESSAGE_TYPE = "message.type";

        public Permission permission() {
            return Permission.ofBits(perm & PERMISSION_BITS);
        }

        /** Null if it has none, or one that Sluice does not know. */
        public @Nullable MessageType messageType() {
            String name = attributes == null ? null : attributes.get(MESSAGE_TYPE);
            return Stream.of(MessageType.values())
                    .filter(type -> type.name().equals(name))
                    .findAny()
                    .orElse(null);
        }

        /** Those that make it behave unlike a topic of Sluice's. */
        public List<String> unusualAttributes() {
            return Objects.requireNonNullElse(attributes, Map.<String, String>of()).entrySet().stream()
                    .filter(attribute -> !attribute.getKey().equals(MESSAGE_TYPE) || messageType() == null)
                    .map(attribute -> attribute.getKey() + "=" + attribute.getValue())
                    .filter(attribute -> !USUAL_ATTRIBUTE.matcher(attribute).matches())
                    .toList();
        }

        public int queues() {
            return Math.max(readQueueNums, writeQueueNums);
        }
    }

    public record GroupConfig(
            boolean consumeEnable,
            int retryMaxTimes,
            boolean consumeMessageOrderly,
            @Nullable GroupRetryPolicy groupRetryPolicy) {
        public List<Long> retryDelaysMs() {
            return groupRetryPolicy == null ? List.of() : groupRetryPolicy.delaysMs();
        }
    }

    /** {@code brokerAddrs} are by broker id. */
    public record Listed(String cluster, Map<String, String> brokerAddrs) {}

    private record ConsumeMode(String mode) {}

    /** The brokers that a name server lists, by name. It forgets one that is down. */
    public static Map<String, Listed> listedBy(Remote nameServer) {
        return nameServer.table(RequestCode.CLUSTER_INFO.number(), "brokerAddrTable", new TypeReference<>() {});
    }

    /** Of those brokers, or of those of one cluster among them, in the order of their names. */
    public static List<Inventory> ofAll(Remotes remotes, Map<String, Listed> brokers, @Nullable String cluster) {
        Set<String> ownTopics = new HashSet<>(Set.of("CHECKPOINT_TOPIC"));
        brokers.forEach((name, listed) -> ownTopics.addAll(
                SystemTopics.on(listed.cluster(), name, Queues.of(1)).keySet()));
        return new TreeMap<>(brokers)
                .entrySet().stream()
                        .filter(each -> cluster == null
                                || cluster.equals(each.getValue().cluster()))
                        .map(each -> of(remotes, each.getKey(), masterOf(each.getKey(), each.getValue()), ownTopics))
                        .toList();
    }

    private static Address masterOf(String name, Listed listed) {
        String address = listed.brokerAddrs().get(MASTER);
        if (address == null) {
            throw ErrorCode.UNAVAILABLE.exception("RocketMQ's broker " + Text.quote(name) + " has no master.");
        }
        return Address.parse(address);
    }

    private static Inventory of(Remotes remotes, String name, Address address, Set<String> ownTopics) {
        try (Remote broker = remotes.source(address)) {
            Map<String, TopicConfig> topics =
                    broker.table(RequestCode.ALL_TOPIC_CONFIGS.number(), "topicConfigTable", new TypeReference<>() {});
            Map<String, GroupConfig> groups = broker.table(
                    RequestCode.ALL_GROUP_CONFIGS.number(), "subscriptionGroupTable", new TypeReference<>() {});
            groups.keySet().removeIf(OWN_GROUP.asMatchPredicate());
            Map<String, Map<String, Map<Integer, Long>>> offsets = offsets(broker);
            Set<String> popping = popping(broker);
            List<Omission> pending = new PendingMessages(name, broker, topics, offsets).find(popping);
            offsets.values().forEach(byGroup -> byGroup.keySet().retainAll(groups.keySet()));
            topics.keySet().removeIf(topic -> ownTopics.contains(topic) || SystemTopics.hasReservedPrefix(topic));
            return new Inventory(name, address, topics, groups, offsets, popping, pending);
        } catch (SluiceException failure) {
            throw new SluiceException(
                    failure.code(),
                    "RocketMQ's broker %s cannot be read. %s".formatted(Text.quote(name), failure.getMessage()),
                    failure);
        }
    }

    private static Map<String, Map<String, Map<Integer, Long>>> offsets(Remote broker) {
        Map<String, Map<String, Map<Integer, Long>>> byTopic = new TreeMap<>();
        Map<String, Map<Integer, Long>> table =
                broker.table(RequestCode.ALL_OFFSETS.number(), "offsetTable", new TypeReference<>() {});
        table.forEach((key, offsets) -> {
            String[] names = key.split("@", 2);
            if (names.length == 2) {
                byTopic.computeIfAbsent(names[0], first -> new TreeMap<>()).put(names[1], offsets);
            }
        });
        return byTopic;
    }

    private static Set<String> popping(Remote broker) {
        Map<String, Map<String, ConsumeMode>> byTopic =
                broker.table(CONSUME_MODES, "messageRequestModeMap", new TypeReference<>() {});
        return byTopic.values().stream()
                .flatMap(byGroup -> byGroup.entrySet().stream())
                .filter(each -> "POP".equals(each.getValue().mode()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
