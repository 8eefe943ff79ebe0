package io.sluice.broker.group;

import static io.sluice.protocol.remoting.RemotingClients.bodies;
import static io.sluice.protocol.remoting.RemotingClients.listen;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.StartAt;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawMember;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Managed groups, as RocketMQ's own consumers meet them. */
class RemotingGroupsTest extends OnOneNode {
    private RemotingClients stock;

    @BeforeEach
    void connectStock() {
        stock = new RemotingClients(node.namesrvAddress());
    }

    @AfterEach
    void closeStock() {
        stock.close();
    }

    @Test
    void pullsObeyTheTagsThePullBatchThePauseAndTheDelay() throws Exception {
        http().post("groups", "{'name': 'raw'}").expect(201);
        String subscription = "groups/raw/subscriptions/orders";
        http().call("PUT", subscription, "{'tags': 'paid', 'pullBatch': 1, 'paused': true}")
                .expect(200);
        send(0, "new", "paid", "paid");
        RawClient client = connect().client;
        assertThat(outcome(client.call(client.pullRequest("orders", 0, 0, 50)))).isEqualTo("19 0");

        patch(subscription, "{'paused': false, 'delayMs': 3600000}");
        assertThat(outcome(client.call(client.pullRequest("orders", 0, 0, 50)))).isEqualTo("19 0");

        patch(subscription, "{'delayMs': 1}");
        assertThat(outcome(client.call(client.pullRequest("orders", 0, 0, 50)))).isEqualTo("0 2");
    }

    @Test
    void aRunningConsumerFollowsAReset() throws Exception {
        send(0, "x", "y");
        List<MessageExt> received = listen(consumer("*"));
        eventually(() -> assertThat(bodies(received)).hasSize(2));
        assertThat(lag("owner")).isNotEmpty().allMatch(owner -> owner.contains("@"));

        http().post(SUBSCRIPTION + "/reset", "{'queue': 0, 'offset': 1}").expect(200);

        eventually(() -> assertThat(bodies(received)).containsExactlyInAnyOrder("x", "y", "y"));
    }

    @Test
    void aConsumerBeyondTheCapOrOnTheDenyListGetsNothing() throws Exception {
        http().post("groups", "{'name': 'billing', 'maxMembers': 1}").expect(201);
        List<MessageExt> first = listen(named("a", consumer("*")));
        List<MessageExt> second = listen(named("b", consumer("*")));
        eventually(() -> assertThat(standings()).containsExactly("active", "standby"));
        send(0, "x");
        send(1, "y");
        eventually(() -> assertThat(bodies(first)).containsExactlyInAnyOrder("x", "y"));
        assertThat(second).isEmpty();

        patch(GROUP, "{'deny': ['127.0.0.0/8']}");
        assertThat(standings()).containsExactly("denied", "denied");
        Frame refused = connect()
                .client
                .call(11, "consumerGroup=billing", "topic=orders", "queueId=0", "queueOffset=0", "maxMsgNums=1");
        assertThat(refused.code() + " " + refused.remark()).startsWith("16 ").contains("deny lists");
    }

    @Test
    void consumersWithDifferentTagsEachGetAllOfTheirOwn() throws Exception {
        List<MessageExt> paid = listen(consumer("paid"));
        List<MessageExt> sent = listen(consumer("sent"));
        eventually(() -> assertThat(alerts()).containsExactly("subscriptions-differ"));
        send(0, "paid", "sent");
        send(1, "paid", "sent");

        eventually(() -> assertThat(List.of(bodies(paid), bodies(sent)))
                .containsExactly(List.of("paid", "paid"), List.of("sent", "sent")));
    }

    @Test
    void aConsumerOfAnotherTopicLeavesNoQueueUnread() throws Exception {
        http().post("topics", "{'name': 'refunds'}").expect(201);
        listen(stock.pushConsumer("billing", "refunds", "*"));
        List<MessageExt> received = listen(consumer("*"));
        eventually(() -> assertThat(alerts()).containsExactly("subscriptions-differ"));
        send(0, "x");
        send(1, "y");

        eventually(() -> assertThat(bodies(received)).containsExactlyInAnyOrder("x", "y"));
    }

    @Test
    void theOffsetOfConsumersWithDifferentTagsIsThatOfTheSlower() throws IOException {
        send(0, "paid", "sent", "paid");
        RawClient paid = heartbeat("a", "paid");
        RawClient sent = heartbeat("b", "sent");
        for (RawClient member : List.of(paid, sent)) {
            member.call(11, "consumerGroup=billing", "topic=orders", "queueId=0", "queueOffset=0", "maxMsgNums=32");
        }

        commit(paid, 3);
        assertThat(lag("offset")).startsWith("0");
        commit(sent, 2);
        assertThat(lag("offset")).startsWith("2");
    }

    @Test
    void twoConnectionsWithOneIdAreListedOnceAndRaiseAnAlert() throws IOException {
        RawClient first = heartbeat("twin", "*");
        heartbeat("twin", "*");

        assertThat(first.call(38, "consumerGroup=billing").body().toString(StandardCharsets.UTF_8))
                .contains("[\"twin\"]");
        assertThat(alerts()).containsExactly("duplicate-member");
    }

    @Test
    void withoutCreationOnFirstUseOnlyWhatAnOperatorMadeCanBeRead() throws IOException {
        node.restart("autoCreateSubscriptionGroup=false");
        RawMember member = connect();
        RawClient client = member.client;
        Subscribe request = RawMember.request("raw", "a", topicId, "*", StartAt.EARLIEST);
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).code()).isEqualTo(26);
        assertThat(member.subscribe(request).code()).isEqualTo(ErrorCode.NO_SUCH_GROUP);

        http().post("groups", "{'name': 'raw'}").expect(201);
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).remark()).contains("sluice group subscribe");
        assertThat(member.subscribe(request).code()).isEqualTo(ErrorCode.NO_SUCH_SUBSCRIPTION);

        patch("groups/raw", "{'autoSubscribe': true}");
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).code()).isEqualTo(19);
        assertThat(member.subscribe(request)).isNull();
    }

    private RawClient heartbeat(String id, String tags) throws IOException {
        String heartbeat = """
                {"clientID": "%s", "consumerDataSet": [
                  {"groupName": "billing", "subscriptionDataSet": [{"topic": "orders", "subString": "%s"}]}]}
                """.formatted(id, tags);
        RawClient client = connect().client;
        assertThat(client.call(client.request(34, heartbeat.getBytes(StandardCharsets.UTF_8)))
                        .code())
                .isZero();
        return client;
    }

    private static void commit(RawClient client, long offset) throws IOException {
        assertThat(client.call(15, "consumerGroup=billing", "topic=orders", "queueId=0", "commitOffset=" + offset)
                        .code())
                .isZero();
    }

    private DefaultMQPushConsumer consumer(String tags) throws MQClientException {
        return stock.pushConsumer("billing", "orders", tags);
    }

    private static DefaultMQPushConsumer named(String first, DefaultMQPushConsumer consumer) {
        consumer.setInstanceName(first + consumer.getInstanceName());
        return consumer;
    }

    private static String outcome(Frame pulled) {
        return pulled.code() + " " + pulled.fields().find("nextBeginOffset");
    }
}
