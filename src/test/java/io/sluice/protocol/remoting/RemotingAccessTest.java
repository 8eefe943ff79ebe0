package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.bodies;
import static io.sluice.protocol.remoting.RemotingClients.message;
import static io.sluice.protocol.remoting.RemotingClients.soon;
import static io.sluice.testing.GuardedNode.grant;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.testing.Certificates;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RocketMQ's clients with its own {@code AclClientRPCHook}, and with {@code useTLS}. */
class RemotingAccessTest {
    private static GuardedNode node;
    private RemotingClients clients;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        node = GuardedNode.start(directory, "transactionTimeOut=100", "transactionCheckInterval=100");
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @BeforeEach
    void connect() {
        clients = new RemotingClients(node.node().namesrvAddress());
    }

    @AfterEach
    void disconnect() {
        clients.close();
    }

    @Test
    @SuppressWarnings("deprecation") // viewMessage, which tools still use
    void twoGrantsCoverSendingRetriesAndQueriesUntilOneIsRevoked() throws Exception {
        String topic = grant("topic", "mails", "create", "publish", "consume");
        node.addUser("mailer", "member", topic + "," + grant("group", "mailers", "consume"));
        DefaultMQProducer producer = clients.start(new DefaultMQProducer("shop", hook("mailer")));
        SendResult sent = producer.send(message("mails", "welcome"));
        producer.send(List.of(message("mails", "one"), message("mails", "two")));
        List<String> seen = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.subscribed(
                new DefaultMQPushConsumer("mailers", hook("mailer"), new AllocateMessageQueueAveragely()),
                "mails",
                "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            context.setDelayLevelWhenNextConsume(1);
            boolean isRetry = messages.get(0).getReconsumeTimes() > 0;
            seen.addAll(isRetry ? bodies(messages) : List.of());
            return isRetry ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS : ConsumeConcurrentlyStatus.RECONSUME_LATER;
        });
        consumer.start();

        soon().until(() -> seen.containsAll(List.of("welcome", "one", "two")));
        assertThat(producer.viewMessage("mails", sent.getMsgId()).getBody())
                .asString()
                .isEqualTo("welcome");
        assertThatThrownBy(() -> producer.send(message("orders", "x"))).hasStackTraceContaining("may not publish to");

        node.setGrants("mailer", topic);
        soon().until(() ->
                node.admin().get("groups/mailers/members").json().get("members").isEmpty());
    }

    @Test
    void withoutTheKeyNothingIsSent() throws Exception {
        DefaultMQProducer unsigned = clients.producer();
        DefaultMQProducer wrong = clients.start(
                new DefaultMQProducer("shop", new AclClientRPCHook(new SessionCredentials("owner", "not-the-key"))));

        assertThatThrownBy(() -> unsigned.send(message("orders", "x"))).isInstanceOf(MQClientException.class);
        assertThatThrownBy(() -> wrong.send(message("orders", "x"))).isInstanceOf(MQClientException.class);
        soon().until(() ->
                node.admin().get("audit?action=deny").response().body().contains("The signature of 'owner'"));
    }

    @Test
    void aPlaceInTheLogGivesAStrangerNothing() throws Exception {
        SendResult sent =
                clients.start(new DefaultMQProducer("shop", hook("owner"))).send(message("orders", "private"));
        String offset = "offset=" + Long.parseLong(sent.getOffsetMsgId().substring(16), 16);
        node.as("stranger").post("groups", "{'name':'others'}").expect(201);

        try (RawClient stranger = new RawClient(node.node().brokerPort())) {
            for (int code : List.of(RequestCode.FIND_BY_POSITION.number(), RequestCode.SEND_BACK.number())) {
                Frame request = stranger.request(code, new byte[0], offset, "topic=other", "group=others");

                assertThat(stranger.call(GuardedNode.signed(request, "stranger", node.keyOf("stranger")))
                                .remark())
                        .contains("may not consume from the topic 'orders'");
            }
        }
    }

    @Test
    void aStrangerThatNamesAProducerGroupIsNotAskedAndCannotDecide() throws Exception {
        byte[] heartbeat = "{\"clientID\":\"c\",\"producerDataSet\":[{\"groupName\":\"pay\"}]}".getBytes(UTF_8);
        try (RawClient stranger = new RawClient(node.node().brokerPort());
                RawClient owner = new RawClient(node.node().brokerPort())) {
            assertThat(as("stranger", stranger, RequestCode.HEARTBEAT.number(), heartbeat)
                            .code())
                    .isZero();
            String[] half = {"a=pay", "b=orders", "e=0", "f=4", "g=1", "i=TRAN_MSG\u0001true\u0002PGROUP\u0001pay\u0002"
            };
            long id = Long.parseLong(
                    as("owner", owner, RequestCode.SEND.number(), new byte[1], half)
                            .fields()
                            .find("msgId")
                            .substring(16),
                    16);
            for (int check = 0; check < 3; check++) {
                assertThat(owner.read().code()).isEqualTo(RequestCode.CHECK_TRANSACTION.number());
            }

            String[] verdict = {"producerGroup=pay", "commitLogOffset=" + id, "commitOrRollback=12"};
            assertThat(as("stranger", stranger, RequestCode.END_TRANSACTION.number(), new byte[0], verdict)
                            .code())
                    .isEqualTo(16);
            assertThat(stranger.hasPushes()).isFalse();
            assertThat(as("owner", owner, RequestCode.END_TRANSACTION.number(), new byte[0], verdict)
                            .code())
                    .isZero();
        }
    }

    @Test
    void aReplyGoesToItsRequesterAndNotToAStrangerWithItsClientId() throws Exception {
        try (RawClient stranger = new RawClient(node.node().brokerPort());
                RawClient owner = new RawClient(node.node().brokerPort())) {
            as("stranger", stranger, RequestCode.HEARTBEAT.number(), "{\"clientID\":\"10.0.0.1@7\"}".getBytes(UTF_8));
            as(
                    "owner",
                    owner,
                    RequestCode.SEND.number(),
                    new byte[1],
                    "b=orders",
                    "e=0",
                    "g=1",
                    "i=REPLY_TO_CLIENT\u000110.0.0.1@7\u0002");
            List<String> names =
                    node.admin().get("topics/orders/messages?queue=0").json().findValuesAsText("REPLY_TO_CLIENT");

            String properties = "i=REPLY_TO_CLIENT\u0001" + names.get(0) + "\u0002";
            as(
                    "stranger",
                    stranger,
                    RequestCode.REPLY.number(),
                    new byte[1],
                    "b=DefaultCluster_REPLY_TOPIC",
                    "e=0",
                    "g=1",
                    properties);

            assertThat(owner.read().code()).isEqualTo(RequestCode.DELIVER_REPLY.number());
            assertThat(stranger.hasPushes()).isFalse();
        }
    }

    @Test
    void useTlsWorks(@TempDir Path directory) throws Exception {
        try (TestNode secure = TestNode.start(
                        directory.resolve("data"),
                        Certificates.make(directory, "node").settings());
                RemotingClients over = new RemotingClients(secure.namesrvAddress())) {
            DefaultMQProducer producer = new DefaultMQProducer("shop");
            producer.setUseTLS(true);
            over.start(producer).send(message("orders", "sealed"));
            DefaultMQPushConsumer consumer = over.pushConsumer("billing", "orders", "*");
            consumer.setUseTLS(true);
            List<MessageExt> received = RemotingClients.listen(consumer);

            soon().until(() -> bodies(received).contains("sealed"));
        }
    }

    private static Frame as(String user, RawClient client, int code, byte[] body, String... fields) throws IOException {
        return client.call(GuardedNode.signed(client.request(code, body, fields), user, node.keyOf(user)));
    }

    private static AclClientRPCHook hook(String user) {
        return new AclClientRPCHook(new SessionCredentials(user, node.keyOf(user)));
    }
}
