package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.MessageSelector;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SQL filters through every kind of consumer, on one topic of four messages. */
class SqlFiltersTest {
    private static TestNode node;
    private static RemotingClients clients;
    private static Http http;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        clients = new RemotingClients(node.namesrvAddress());
        http = Http.to(node);
        http.post("topics", "{'name':'orders','queues':1}").expect(201);
        http.post("topics/orders/batches", """
                {'messages':[{'body':'none'}, {'body':'small','properties':{'amount':'5'}},
                 {'body':'text','properties':{'amount':'plenty'}}, {'body':'large','properties':{'amount':'500'}}]}
                """).expect(200);
    }

    @AfterAll
    static void stop() {
        clients.close();
        node.close();
    }

    @Test
    void aPushConsumerGetsWhatMatchesAndItsFilterIsShown() throws Exception {
        List<MessageExt> received = RemotingClients.listen(pushConsumer("push", "amount > 10"));

        RemotingClients.soon().until(() -> !received.isEmpty());

        assertThat(RemotingClients.bodies(received)).containsExactly("large");
        assertThat(http.get("groups/push/members").text("/members/0/subscriptions/orders"))
                .isEqualTo("sql: amount > 10");
    }

    @Test
    void aLitePullConsumerGetsWhatMatches() throws Exception {
        DefaultLitePullConsumer consumer = clients.litePull("lite");
        consumer.subscribe("orders", MessageSelector.bySql("amount IS NULL OR amount > 10"));
        consumer.start();

        assertThat(RemotingClients.bodies(RemotingClients.poll(consumer, 2))).containsExactly("none", "large");
    }

    @Test
    void theSluiceClientGetsWhatMatchesAndCommitsPastTheRest() {
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver = client.consumer("own")
                        .subscribeWhere("orders", "amount > 10")
                        .openReceiver()) {
            Delivery delivery = receiver.receive(Duration.ofSeconds(30)).orElseThrow();
            delivery.ack().await().indefinitely();
            assertThat(delivery.bodyText()).isEqualTo("large");
        }
        assertThat(http.get("groups/own/lag").text("/lag")).isEqualTo("0");
    }

    @Test
    void httpSearchesAndReceivesAndAnOperatorsFilterWins() {
        String subscription = "groups/web/subscriptions/orders";
        http.post("groups", "{'name':'web'}").expect(201);
        http.call("PUT", subscription, "{'tags':'sql: amount < 10'}").expect(200);

        assertThat(bodies(http.post(subscription + "/receive", "{'limit':9,'tags':'sql: amount > 10'}")))
                .containsExactly("small");
        assertThat(bodies(http.get("topics/orders/search?tags=sql:amount%3E10")))
                .containsExactly("large");
    }

    @Test
    void aMistakeIsRefusedAtSubscription() throws Exception {
        DefaultMQPushConsumer consumer = pushConsumer("wrong", "amount >> 10");
        assertThatThrownBy(() -> RemotingClients.listen(consumer))
                .isInstanceOfSatisfying(
                        MQClientException.class,
                        refusal -> assertThat(refusal.getResponseCode()).isEqualTo(23))
                .hasMessageContaining("at character 9");

        Http.Answer answer = http.post("groups/wrong/subscriptions/orders/receive", "{'tags':'sql: amount >> 10'}");
        assertThat(answer.expect(400).text("/field")).isEqualTo("tags");
        assertThat(answer.text("/detail")).contains("at character 9");
    }

    private static DefaultMQPushConsumer pushConsumer(String group, String condition) throws MQClientException {
        DefaultMQPushConsumer consumer = clients.pushConsumer(group, "orders", "*");
        consumer.subscribe("orders", MessageSelector.bySql(condition));
        return consumer;
    }

    private static List<String> bodies(Http.Answer answer) {
        return answer.expect(200).json().findValuesAsText("body");
    }
}
