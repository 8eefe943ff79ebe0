package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.Client;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The body of a heartbeat, as far as it matters here. Anything in it may be missing. */
public record Heartbeat(
        @Nullable String clientID,
        @Nullable List<Consumer> consumerDataSet,
        @Nullable List<Producer> producerDataSet) {
    /** Every client has it, for sending back messages. */
    private static final String INNER_PRODUCER = "CLIENT_INNER_PRODUCER";

    /** With its topic. A longer expression is shown to operators as Sluice writes it. */
    private static final int MAX_SPELLING_LENGTH = 255;

    public record Producer(@Nullable String groupName) {}

    public List<String> producerGroups() {
        return JsonBodies.items(producerDataSet).stream()
                .flatMap(producer -> Stream.ofNullable(producer.groupName()))
                .filter(name -> !name.equals(INNER_PRODUCER))
                .sorted()
                .toList();
    }

    /** The C++ client, and Python's on top of it, give each of the three choices by its number. */
    public record Consumer(
            @Nullable String groupName,
            @Nullable String consumeType,
            @Nullable String messageModel,
            @Nullable String consumeFromWhere,
            @Nullable List<Subscription> subscriptionDataSet) {
        public String group() {
            return JsonBodies.required(groupName, "groupName");
        }

        public Client.Reading reading() {
            return new Client.Reading(isPushed(), isBroadcast(), start(), spellings());
        }

        public boolean isPushed() {
            return "CONSUME_PASSIVELY".equals(consumeType) || "1".equals(consumeType);
        }

        private Client.Start start() {
            return switch (String.valueOf(consumeFromWhere)) {
                case "CONSUME_FROM_FIRST_OFFSET", "4" -> Client.Start.EARLIEST;
                case "CONSUME_FROM_TIMESTAMP", "5" -> Client.Start.TIME;
                default -> Client.Start.LATEST;
            };
        }

        private Map<String, String> spellings() {
            Map<String, String> byTopic = new HashMap<>();
            for (Subscription subscription : JsonBodies.items(subscriptionDataSet)) {
                String topic = subscription.topic();
                String tags = subscription.subString();
                if (topic != null
                        && tags != null
                        && !tags.equals("*")
                        && topic.length() + tags.length() <= MAX_SPELLING_LENGTH) {
                    byTopic.put(topic, tags);
                }
            }
            return Map.copyOf(byTopic);
        }

        public boolean isBroadcast() {
            return "BROADCASTING".equals(messageModel) || "0".equals(messageModel);
        }

        /**
         * Whether it is sure to have the default start. Pull consumers say "last offset" here whatever the application
         * chose.
         */
        public boolean startsAtEnd() {
            return isPushed() && start() == Client.Start.LATEST;
        }
    }

    /** {@code subVersion} is the time of {@code subscribe} by the client's clock, until a rebalance renews it. */
    public record Subscription(
            @Nullable String topic,
            @Nullable String subString,
            @Nullable String expressionType,
            long subVersion) {}
}
