package io.sluice.protocol.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.tools.command.broker.BrokerStatusSubCommand;
import org.apache.rocketmq.tools.command.broker.GetBrokerConfigCommand;
import org.apache.rocketmq.tools.command.broker.UpdateBrokerConfigSubCommand;
import org.apache.rocketmq.tools.command.cluster.ClusterListSubCommand;
import org.apache.rocketmq.tools.command.connection.ConsumerConnectionSubCommand;
import org.apache.rocketmq.tools.command.connection.ProducerConnectionSubCommand;
import org.apache.rocketmq.tools.command.consumer.ConsumerProgressSubCommand;
import org.apache.rocketmq.tools.command.consumer.DeleteSubscriptionGroupCommand;
import org.apache.rocketmq.tools.command.consumer.UpdateSubGroupSubCommand;
import org.apache.rocketmq.tools.command.message.PrintMessageSubCommand;
import org.apache.rocketmq.tools.command.message.QueryMsgByKeySubCommand;
import org.apache.rocketmq.tools.command.message.SendMessageCommand;
import org.apache.rocketmq.tools.command.namesrv.AddWritePermSubCommand;
import org.apache.rocketmq.tools.command.namesrv.GetNamesrvConfigCommand;
import org.apache.rocketmq.tools.command.namesrv.UpdateNamesrvConfigCommand;
import org.apache.rocketmq.tools.command.namesrv.WipeWritePermSubCommand;
import org.apache.rocketmq.tools.command.offset.ResetOffsetByTimeCommand;
import org.apache.rocketmq.tools.command.stats.StatsAllSubCommand;
import org.apache.rocketmq.tools.command.topic.DeleteTopicSubCommand;
import org.apache.rocketmq.tools.command.topic.TopicClusterSubCommand;
import org.apache.rocketmq.tools.command.topic.TopicListSubCommand;
import org.apache.rocketmq.tools.command.topic.TopicRouteSubCommand;
import org.apache.rocketmq.tools.command.topic.TopicStatusSubCommand;
import org.apache.rocketmq.tools.command.topic.UpdateTopicPermSubCommand;
import org.apache.rocketmq.tools.command.topic.UpdateTopicSubCommand;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemotingAdminTest {
    private static final String CLUSTER = "-c DefaultCluster ";

    @TempDir
    static Path directory;

    private static TestNode node;
    private static Http http;
    private static Mqadmin mqadmin;
    private static String broker;

    @BeforeAll
    static void start() {
        node = TestNode.start(directory, "flushDiskType=ASYNC_FLUSH");
        http = Http.to(node);
        mqadmin = new Mqadmin(node.namesrvAddress());
        broker = node.node().brokerAddress().toString();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void aTopicIsMadeShownAndDeletedWithAnAuditEntry() throws Exception {
        mqadmin.run(new UpdateTopicSubCommand(), CLUSTER + "-t orders -r 2 -w 2 -o true");
        http.post("topics/orders/messages", "{'body':'one','queue':1}").expect(200);
        assertThat(mqadmin.run(new TopicStatusSubCommand(), "-t orders"))
                .contains("broker-a 0 0 0 \n")
                .contains("broker-a 1 0 1 2");
        assertThat(mqadmin.run(new UpdateTopicPermSubCommand(), CLUSTER + "-t orders -p 4"))
                .contains("from 6 to 4");

        mqadmin.run(new DeleteTopicSubCommand(), CLUSTER + "-t orders");

        http.get("topics/orders").expect(404);
        assertThat(http.get("audit?limit=1&actor=mqadmin").response().body()).contains("delete-topic", "127.0.0.1:");
        assertThatThrownBy(() -> mqadmin.run(new DeleteTopicSubCommand(), CLUSTER + "-t TBW102"))
                .rootCause()
                .hasMessageContaining("system topic");
    }

    @Test
    void aTopicsTypeAndAGroupsOrderAreSetAndReadBack() throws Exception {
        assumeTrue(System.getProperty("remoting.client.version", "V5").startsWith("V5"), "RocketMQ 4 has neither");
        mqadmin.run(new UpdateTopicSubCommand(), CLUSTER + "-t typed -a +message.type=FIFO");
        mqadmin.run(new UpdateTopicSubCommand(), CLUSTER + "-t typed -r 2 -w 2");
        mqadmin.run(
                new UpdateSubGroupSubCommand(),
                CLUSTER
                        + "-g orderly -o true -p "
                        + "{\"type\":\"CUSTOMIZED\",\"customizedRetryPolicy\":{\"next\":[100,2000]}}");

        assertThat(http.get("topics/typed").text("/messageType")).isEqualTo("fifo");
        assertThat(http.get("groups/orderly").text("/fifo")).isEqualTo("true");
        assertThat(http.get("groups/orderly").json().get("retryDelaysMs")).hasToString("[100,2000]");
        try (RawClient client = new RawClient(node.brokerPort())) {
            assertThat(client.call(21).body().toString(UTF_8)).contains("\"message.type\":\"FIFO\"");
            assertThat(client.call(201).body().toString(UTF_8))
                    .contains("\"consumeMessageOrderly\":true", "[100,2000]");
        }
    }

    @Test
    void theTemplateSizesTheTopicsThatComeAfter() throws Exception {
        mqadmin.run(new UpdateTopicSubCommand(), "-b " + broker + " -t TBW102 -r 3 -w 3");
        assertThat(lastChange()).isEqualTo("mqadmin change-topic TBW102");

        http.post("topics/sized/messages", "{'body':'one'}").expect(200);

        assertThat(mqadmin.run(new TopicRouteSubCommand(), "-t sized")).contains("\"writeQueueNums\":3", broker);
        assertThat(mqadmin.run(new TopicListSubCommand(), "").lines()).contains("sized", "TBW102");
        assertThat(mqadmin.run(new TopicClusterSubCommand(), "-t sized")).isEqualTo("DefaultCluster\n");
    }

    @Test
    void aMessageIsSentPrintedFoundAndCounted() throws Exception {
        http.post("topics", "{'name':'notes','queues':1}").expect(201);
        assertThat(mqadmin.run(new SendMessageCommand(), "-t notes -p hello -k n-1 -c memo"))
                .contains("SEND_OK");
        String id = http.get("topics/notes/messages?queue=0").text("/items/0/messageId");

        assertThat(mqadmin.run(new PrintMessageSubCommand(), "-t notes")).contains(id, "BODY: hello");
        assertThat(mqadmin.run(new QueryMsgByKeySubCommand(), "-t notes -k n-1"))
                .contains(id + " 0 0");
        assertThat(mqadmin.run(new BrokerStatusSubCommand(), "-b " + broker))
                .containsPattern("msgPutTotalTodayNow ?: [1-9]");
    }

    @Test
    void aNewGroupStartsWhereItWasResetTo() throws Exception {
        http.post("topics", "{'name':'history','queues':1}").expect(201);
        http.post("topics/history/messages", "{'body':'old'}").expect(200);
        http.post("groups", "{'name':'late'}").expect(201);

        mqadmin.run(new ResetOffsetByTimeCommand(), "-g late -t history -s now");

        assertThat(lastChange()).isEqualTo("mqadmin reset-offsets late");
        http.post("topics/history/messages", "{'body':'new'}").expect(200);
        try (RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            List<MessageExt> received = RemotingClients.listen(clients.pushConsumer("late", "history", "*"));
            RemotingClients.soon().until(() -> RemotingClients.bodies(received).contains("new"));
            assertThat(received).hasSize(1);
        }
    }

    @Test
    void aSpecialBrokerIsNotPartOfItsClusterForTools() throws Exception {
        http.call("PATCH", "brokers/broker-a", "{'kind':'special'}").expect(200);
        try {
            assertThat(mqadmin.run(new ClusterListSubCommand(), ""))
                    .contains("DefaultCluster-special broker-a 0 " + broker + " Sluice-")
                    .doesNotContain("null");
        } finally {
            http.call("PATCH", "brokers/broker-a", "{'kind':'normal'}").expect(200);
        }
    }

    @Test
    void settingsChangeOnlyIfTheyMay() throws Exception {
        mqadmin.run(new UpdateBrokerConfigSubCommand(), CLUSTER + "-k queueWriteGrace -v 7s");
        assertThat(lastChange()).isEqualTo("mqadmin change-settings broker-a");
        mqadmin.run(new UpdateNamesrvConfigCommand(), "-k brokerNotActiveTimeoutMillis -v 4000");
        assertThat(mqadmin.run(new GetBrokerConfigCommand(), "-b " + broker))
                .contains("brokerNotActiveTimeoutMillis = 4000");
        assertThat(mqadmin.run(new GetNamesrvConfigCommand(), ""))
                .contains("queueWriteGrace = 7s", "maxMessageSize = 4194304", "fileReservedTime = 72\n");
        assertThatThrownBy(() -> mqadmin.run(
                        new UpdateBrokerConfigSubCommand(),
                        "-b " + broker + " -k proxyAllowedUrls -v " + "http://" + http.node()))
                .rootCause()
                .hasMessageContaining("proxyAllowedUrls cannot be changed over the network");
    }

    @Test
    void wipingTheWritePermissionMakesTheBrokerReadOnly() throws Exception {
        mqadmin.run(new WipeWritePermSubCommand(), "-b broker-a");
        String mode = http.get("brokers/broker-a").text("/mode");
        assertThat(lastChange()).isEqualTo("mqadmin change-broker broker-a");
        mqadmin.run(new AddWritePermSubCommand(), "-b broker-a");

        assertThat(List.of(mode, http.get("brokers/broker-a").text("/mode")))
                .containsExactly("read-only", "read-write");
    }

    @Test
    void aGroupIsPausedWatchedResetAndDeleted() throws Exception {
        http.post("topics", "{'name':'paid','queues':1}").expect(201);
        mqadmin.run(new UpdateSubGroupSubCommand(), CLUSTER + "-g billing -r 5 -s false");
        assertThat(lastChange()).isEqualTo("mqadmin create-group billing");
        JsonNode group = http.get("groups/billing").json();
        assertThat(List.of(
                        group.get("autoSubscribe").asText(),
                        group.get("paused").asText(),
                        group.get("retries").asText()))
                .containsExactly("true", "true", "5");

        try (RemotingClients clients = new RemotingClients(node.namesrvAddress())) {
            DefaultMQProducer producer = clients.producer();
            for (int i = 0; i < 3; i++) {
                producer.send(new Message("paid", "red", new byte[1]));
            }
            DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "paid", "red||blue");
            List<MessageExt> received = RemotingClients.listen(consumer);
            RemotingClients.soon().until(() -> http.get("groups/billing/lag").text("/queues/0/owner") != null);
            assertThat(mqadmin.run(new ConsumerProgressSubCommand(), "-g billing"))
                    .contains("paid broker-a 0 3 0 3");
            assertThat(received).isEmpty();

            mqadmin.run(new UpdateSubGroupSubCommand(), "-b " + broker + " -g billing");
            RemotingClients.soon().until(() -> received.size() == 3);
            assertThat(http.get("groups/billing").text("/retries")).isNull();
            assertThat(mqadmin.run(new ConsumerConnectionSubCommand(), "-g billing"))
                    .contains(consumer.buildMQClientId(), "JAVA", "paid red||blue", "CONSUME_FROM_FIRST_OFFSET");
            RemotingClients.soon().until(() -> http.get("clients?group=shop").text("/items/0/id") != null);
            assertThat(mqadmin.run(new ProducerConnectionSubCommand(), "-g shop -t paid"))
                    .contains(producer.buildMQClientId());
            assertThat("V"
                            + http.get("clients?group=shop")
                                    .text("/items/0/version")
                                    .replace('.', '_'))
                    .isEqualTo(System.getProperty("remoting.client.version", "V5_3_3"));
        }
        RemotingClients.soon()
                .until(() -> "0".equals(http.get("groups/billing/lag").text("/lag")));

        assertThat(mqadmin.run(new ResetOffsetByTimeCommand(), "-g billing -t paid -s 1"))
                .contains("broker-a 0 0");
        assertThat(mqadmin.run(new ResetOffsetByTimeCommand(), "-g billing -t paid -s now -f false"))
                .contains("broker-a 0 0");
        assertThat(mqadmin.run(new StatsAllSubCommand(), "-t paid"))
                .containsPattern("paid billing 3 [0-9.]+ [0-9.]+ 3 3\n");
        assertThat(mqadmin.run(new ConsumerProgressSubCommand(), "")).containsPattern("billing 0 OFFLINE .* 3\n");

        mqadmin.run(new DeleteSubscriptionGroupCommand(), CLUSTER + "-g billing");
        http.get("groups/billing").expect(404);
        assertThat(lastChange()).isEqualTo("mqadmin delete-group billing");
    }

    /** The broker finishes another test's shrink in its own time, and that is audited too. */
    private static String lastChange() {
        Http.Answer audit = http.get("audit?limit=1&actor=mqadmin");
        return String.join(
                " ", audit.text("/items/0/actor"), audit.text("/items/0/action"), audit.text("/items/0/subject"));
    }
}
