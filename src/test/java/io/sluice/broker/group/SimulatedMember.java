package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.client.SluiceClient;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.testing.Http;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;

/** A member of one kind in {@link GroupSimulationTest}. It does one round of work each time that it is polled. */
abstract class SimulatedMember {
    private static final String RETRIES = "%RETRY%billing";

    /** What a member does with a message. */
    enum Outcome {
        ACKNOWLEDGE,
        FAIL
    }

    /** Takes a message's body and its attempt. */
    interface Application {
        Outcome handle(String body, int attempt);
    }

    final String id;
    String tags;

    SimulatedMember(String id, String tags) {
        this.id = id;
        this.tags = tags;
    }

    abstract void connect() throws IOException;

    abstract void poll() throws IOException;

    /** Drops what it holds, without a last commit if its kind can. */
    abstract void disconnect() throws IOException;

    /** A member that cannot change them on its connection always reconnects. */
    void changeTags(String changed, boolean reconnects) throws IOException {
        disconnect();
        tags = changed;
        connect();
    }

    /** The Sluice client, streaming or leasing as the group's mode says. */
    static SimulatedMember sluice(TestNode node, String name, String first, Application application) {
        return new SimulatedMember(name, first) {
            private SluiceClient client;

            @Override
            void connect() {
                client = SluiceClient.create(node.namesrvAddress());
                int before = joined();
                client.consumer("billing")
                        .subscribe("orders", tags)
                        .handle(delivery -> application.handle(delivery.bodyText(), delivery.attempt()) == Outcome.FAIL
                                ? Uni.createFrom().failure(new IOException("failed on purpose"))
                                : Uni.createFrom().voidItem());
                await().pollInterval(Duration.ofMillis(5)).until(() -> joined() > before);
            }

            private int joined() {
                return Http.to(node).get(OnOneNode.GROUP + "/members").json().findValuesAsText("kind").stream()
                        .filter("sluice"::equals)
                        .toList()
                        .size();
            }

            @Override
            void poll() {}

            @Override
            void disconnect() {
                client.close();
            }
        };
    }

    /** It lets the lease of a message that fails lapse. */
    static SimulatedMember http(TestNode node, String name, String first, Application application) {
        return new SimulatedMember(name, first) {
            @Override
            void connect() {
                poll();
            }

            @Override
            void poll() {
                String request =
                        "{'limit': 8, 'member': '%s', 'tags': '%s'}".formatted(id + Math.abs(tags.hashCode()), tags);
                for (JsonNode item : Http.to(node)
                        .post(OnOneNode.SUBSCRIPTION + "/receive", request)
                        .expect(200)
                        .json()
                        .get("items")) {
                    if (application.handle(
                                    item.get("message").get("body").asText(),
                                    item.get("attempt").asInt())
                            == Outcome.ACKNOWLEDGE) {
                        Http.to(node)
                                .post(
                                        OnOneNode.SUBSCRIPTION + "/ack",
                                        "{'receipts': [%s]}".formatted(item.get("receipt")))
                                .expect(200);
                    }
                }
            }

            @Override
            void disconnect() {}
        };
    }

    /** A simple consumer, which lets the lease of a message that fails lapse. */
    static SimulatedMember grpc(TestNode node, String name, String first, Application application) {
        return new SimulatedMember(name, first) {
            private RawGrpc grpc;

            @Override
            void connect() {
                grpc = RawGrpc.connect(node, id);
                poll();
            }

            @Override
            void changeTags(String changed, boolean reconnects) throws IOException {
                if (reconnects) {
                    super.changeTags(changed, true);
                } else {
                    tags = changed;
                    poll();
                }
            }

            @Override
            void poll() {
                ReceiveMessageRequest.Builder request = RawGrpc.receiveFrom("billing", "orders")
                        .setBatchSize(4)
                        .setInvisibleDuration(RawGrpc.duration(Duration.ofSeconds(30)));
                request.getFilterExpressionBuilder().setExpression(tags);
                grpc.receive(request).messages().forEach(message -> {
                    SystemProperties system = message.getSystemProperties();
                    assertThat(tags).contains(system.getTag());
                    if (application.handle(message.getBody().toStringUtf8(), system.getDeliveryAttempt())
                            == Outcome.ACKNOWLEDGE) {
                        grpc.acknowledge("billing", "orders", system.getReceiptHandle());
                    }
                });
            }

            @Override
            void disconnect() {
                grpc.close();
            }
        };
    }

    /** A RocketMQ consumer that the broker tells whether to pull or to pop. It drops what its tags do not match. */
    static SimulatedMember rocketMq(TestNode node, String name, String first, Application application) {
        return new SimulatedMember(name, first) {
            private final Map<String, Long> offsets = new HashMap<>();
            private RawConsumer consumer;
            private long version;

            @Override
            void connect() throws IOException {
                offsets.clear();
                consumer = new RawConsumer(node, "billing", id);
                changeTags(tags, false);
            }

            @Override
            void changeTags(String changed, boolean reconnects) throws IOException {
                if (reconnects) { // the client lives on, and keeps its offsets
                    consumer.close();
                    consumer = new RawConsumer(node, "billing", id);
                }
                tags = changed;
                consumer.heartbeat(
                        "'CONSUME_ACTIVELY'",
                        "'CLUSTERING'",
                        "'CONSUME_FROM_FIRST_OFFSET'",
                        ++version,
                        "orders=" + tags);
            }

            @Override
            void poll() throws IOException {
                for (String topic : List.of("orders", RETRIES)) {
                    List<Integer> queues = assignment(topic);
                    offsets.keySet()
                            .removeIf(key -> key.startsWith(topic)
                                    && queues.stream().noneMatch(queue -> key.equals(topic + queue)));
                    for (int queue : queues) {
                        if (queue < 0) {
                            pop();
                        } else {
                            pull(topic, queue);
                        }
                    }
                }
            }

            @Override
            void disconnect() throws IOException {
                consumer.close();
            }

            private List<Integer> assignment(String topic) throws IOException {
                String query =
                        "{\"topic\":\"%s\",\"consumerGroup\":\"billing\",\"clientId\":\"%s\"}".formatted(topic, id);
                Frame answer = consumer.client.call(consumer.request(400, query.getBytes(StandardCharsets.UTF_8)));
                return new ObjectMapper()
                        .readTree(answer.body().toString(StandardCharsets.UTF_8)).findValues("queueId").stream()
                                .map(JsonNode::asInt)
                                .toList();
            }

            /** It commits in the round after the one in which it has pulled, so a disconnection loses that commit. */
            private void pull(String topic, int queue) throws IOException {
                Long offset = offsets.get(topic + queue);
                if (offset == null) {
                    offset = consumer.offset(topic, queue);
                } else {
                    consumer.commit(topic, queue, offset);
                }
                RawConsumer.Pulled pulled =
                        consumer.pull(topic, queue, offset, "subVersion=" + version, "maxMsgNums=4");
                for (MessageExt message : pulled.messages()) {
                    if ((topic.equals(RETRIES) || tags.contains(message.getTags()))
                            && handle(message) == Outcome.FAIL) {
                        consumer.sendBack(message);
                    }
                }
                offsets.put(topic + queue, pulled.next() < 0 ? offset : pulled.next());
            }

            private void pop() throws IOException {
                Frame popped = consumer.call(
                        200_050, "topic=orders", "queueId=-1", "maxMsgNums=4", "invisibleTime=30000", "exp=" + tags);
                for (MessageExt message : MessageDecoder.decodes(popped.body().nioBuffer())) {
                    if (!tags.contains(message.getTags()) || handle(message) == Outcome.ACKNOWLEDGE) {
                        consumer.call(200_051, "topic=orders", "extraInfo=" + message.getProperty("POP_CK"));
                    }
                }
            }

            private Outcome handle(MessageExt message) {
                return application.handle(
                        new String(message.getBody(), StandardCharsets.UTF_8), message.getReconsumeTimes() + 1);
            }
        };
    }
}
