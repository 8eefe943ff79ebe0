package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.SluiceClient;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Message;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes topics, groups, messages and dead letters over HTTP, for tests of what operators see. */
public record Seeder(Http http) {
    /** With one queue on each broker. */
    public void createTopic(String name) {
        http.post("topics", "{'name':'" + name + "','queues':1}").expect(201);
    }

    public void subscribe(String group, String topic, String settings) {
        http.post("groups", "{'name':'" + group + "'}").expect(201);
        http.call("PUT", subscription(group, topic), settings).expect(200);
    }

    /** A topic, and a group of the same name that reads it from the beginning and has no retries. */
    public void createPair(String name) {
        createTopic(name);
        subscribe(name, name, "{'start':'earliest','retries':0}");
    }

    public void sendNumbered(String topic, int count) {
        send(topic, count, "");
    }

    /** {@code fields} are more of each message's, each after a comma. */
    public void send(String topic, int count, String fields) {
        String messages = IntStream.range(0, count)
                .mapToObj(number -> "{'body':'number %s'%s}".formatted(number, fields))
                .collect(Collectors.joining(","));
        Http.Answer sent = http.post("topics/" + topic + "/batches", "{'messages':[" + messages + "]}")
                .expect(200);
        assertThat(sent.json().findValuesAsText("outcome")).containsOnly("stored");
    }

    public JsonNode receive(String group, String topic) {
        return receive(group, topic, 1).get(0);
    }

    public List<JsonNode> receive(String group, String topic, int count) {
        List<JsonNode> items = new ArrayList<>();
        while (items.size() < count) {
            JsonNode got = http.post(
                            subscription(group, topic) + "/receive",
                            "{'waitMs':20000,'limit':%s,'ackTimeoutMs':600000}".formatted(count - items.size()))
                    .expect(200)
                    .json()
                    .get("items");
            assertThat(got).isNotEmpty();
            got.forEach(items::add);
        }
        return items;
    }

    public void acknowledge(String group, String topic, List<JsonNode> items) {
        http.post(subscription(group, topic) + "/ack", "{'receipts':[%s]}".formatted(receipts(items)))
                .expect(200);
    }

    /** The next message becomes a dead letter, if the subscription has no retries. */
    public void fail(String group, String topic, String error) {
        fail(group, topic, 1, error);
    }

    /** In a {@link #createPair pair}. */
    public void addDeadLetters(String name, int count) {
        sendNumbered(name, count);
        fail(name, name, count, "declined");
    }

    public long deadLetters(String group) {
        return http.get("groups/" + group + "/dead-letters")
                .expect(200)
                .json()
                .get("total")
                .asLong();
    }

    public long lag(String group) {
        return http.get("groups/" + group + "/lag")
                .expect(200)
                .json()
                .get("lag")
                .asLong();
    }

    public static String subscription(String group, String topic) {
        return "groups/" + group + "/subscriptions/" + topic;
    }

    /** The node must have a short {@code transactionTimeOut}, and make no checks. */
    public void addStuckTransactions(TestNode node, String topic, int count) {
        String stuck = "transactions?stuck=true&topic=" + topic;
        long before = http.get(stuck).json().get("total").asLong();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            TransactionalProducer producer = client.producer()
                    .transactions(topic, check -> Uni.createFrom().item(Verdict.UNKNOWN));
            for (int number = 0; number < count; number++) {
                producer.prepare(Message.to(topic).body("undecided")).await().indefinitely();
            }
        }
        await().until(() -> http.get(stuck).json().get("total").asLong() == before + count);
    }

    private void fail(String group, String topic, int count, String error) {
        String receipts = receipts(receive(group, topic, count));
        http.post(subscription(group, topic) + "/nack", "{'receipts':[%s],'error':'%s'}".formatted(receipts, error))
                .expect(200);
    }

    private static String receipts(List<JsonNode> items) {
        return items.stream()
                .map(item -> "'" + item.get("receipt").asText() + "'")
                .collect(Collectors.joining(","));
    }
}
