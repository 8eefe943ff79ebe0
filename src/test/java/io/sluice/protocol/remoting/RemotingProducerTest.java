package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.bodies;
import static io.sluice.protocol.remoting.RemotingClients.message;
import static io.sluice.protocol.remoting.RemotingClients.poll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.testing.TestPorts;
import io.sluice.testing.TroubledDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemotingProducerTest {
    private static final MessageQueue QUEUE = new MessageQueue("orders", "broker-a", 0);

    private final TroubledDisk disk = new TroubledDisk();
    private TestNode node;
    private RemotingClients clients;
    private DefaultMQProducer producer;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        node = TestNode.start(directory, disk, "flushIntervalCommitLog=60000");
        clients = new RemotingClients(node.namesrvAddress());
        producer = clients.producer();
    }

    @AfterEach
    void stop() {
        clients.close();
        node.close();
    }

    @Test
    void theBuildRunsTheVersionThatItMeansTo() throws Exception {
        // By reflection, because the compiler would inline a constant of the version that it compiled against.
        int version = MQVersion.class.getField("CURRENT_VERSION").getInt(null);

        assertThat(MQVersion.getVersionDesc(version))
                .isEqualTo(System.getProperty("remoting.client.version", "V5_3_3"));
    }

    @Test
    void aFirstSendCreatesItsTopicAndIsReadBackWhole() throws Exception {
        Message message = message("orders", "已支付 ".repeat(2000)); // large enough for the client to compress
        message.setTags("paid");
        message.setKeys(List.of("o-17", "客户-9"));
        message.putUserProperty("region", "华东");

        SendResult result = producer.send(message);

        assertThat(result.getSendStatus()).isEqualTo(SendStatus.SEND_OK);
        assertThat(producer.fetchPublishMessageQueues("orders")).hasSize(4);
        MessageExt read =
                poll(clients.assigned("billing", result.getMessageQueue()), 1).get(0);
        assertThat(bodies(List.of(read))).containsExactly("已支付 ".repeat(2000));
        assertThat(List.of(read.getMsgId(), read.getTags(), read.getKeys(), read.getUserProperty("region")))
                .containsExactly(result.getMsgId(), "paid", "o-17 客户-9", "华东");
    }

    @Test
    @SuppressWarnings("deprecation")
    void everyWayToSendKeepsItsOrder() throws Exception {
        producer.send(message("orders", "selector"), (queues, message, key) -> QUEUE, "key");
        CompletableFuture<SendResult> async = new CompletableFuture<>();
        producer.send(message("orders", "async"), QUEUE, completing(async));
        async.get(30, TimeUnit.SECONDS);
        producer.sendOneway(message("orders", "one-way"), QUEUE);
        // The 5.x client writes a one-way send from another thread, so its next send can leave first.
        RemotingClients.soon().until(() -> producer.maxOffset(QUEUE) == 3);
        SendResult batch = producer.send(List.of(message("orders", "batch 1"), message("orders", "batch 2")), QUEUE);

        List<MessageExt> read = poll(clients.assigned("billing", QUEUE), 5);

        assertThat(bodies(read)).containsExactly("selector", "async", "one-way", "batch 1", "batch 2");
        assertThat(read.subList(3, 5).stream().map(each -> ((MessageClientExt) each).getOffsetMsgId()))
                .containsExactly(batch.getOffsetMsgId().split(","));
        assertThat(read.stream().map(MessageExt::getMsgId)).doesNotHaveDuplicates();
    }

    @Test
    void aSizedTemplateDecidesTheNumberOfQueues() throws Exception {
        putTopic("TBW102", 16, 16, 6);

        clients.producer().send(message("orders", "first"));

        assertThat(producer.fetchPublishMessageQueues("orders")).hasSize(16);
    }

    @Test
    void aSenderThatLeavesTheQueueToTheBrokerReachesAllOfEachTopic() throws Exception {
        Set<String> reached = new HashSet<>();
        putTopic("orders", 2, 2, 6);
        putTopic("refunds", 2, 2, 6);

        for (int round = 0; round < 50; round++) {
            for (String topic : List.of("orders", "refunds")) {
                SendResult sent =
                        producer.send(new Message(topic, new byte[1]), new MessageQueue(topic, "broker-a", -1));
                reached.add(topic + sent.getMessageQueue().getQueueId());
            }
        }

        assertThat(reached).containsExactlyInAnyOrder("orders0", "orders1", "refunds0", "refunds1");
    }

    @Test
    void withCreationOffTheSenderHearsWhyAndCanCreateTheTopicOutright() throws Exception {
        node.restart("autoCreateTopicEnable=false", "perm=4");
        DefaultMQProducer refused = clients.producer();

        assertThatThrownBy(() -> refused.send(message("orders", "first")))
                .hasStackTraceContaining("CODE: 17")
                .hasStackTraceContaining("Not stored: The topic 'orders' does not exist")
                .hasStackTraceContaining("autoCreateTopicEnable is false");
        assertThatThrownBy(() -> refused.fetchPublishMessageQueues("orders")).hasStackTraceContaining("CODE: 17");

        putTopic("orders", 4, 4, 6);
        assertThat(refused.send(message("orders", "again")).getQueueOffset()).isZero();
    }

    @Test
    void whatWouldBeDeliveredWronglyIsRefused() throws Exception {
        Message delayed = message("orders", "later");
        MessageAccessor.putProperty(delayed, "DELAY", "soon");
        Message prepared = message("orders", "undecided");
        MessageAccessor.putProperty(prepared, "TRAN_MSG", "true");

        assertThatThrownBy(() -> producer.send(delayed))
                .hasMessageContainingAll("CODE: 13", "Not stored", "DELAY is 'soon'");
        assertThatThrownBy(() -> producer.send(List.of(prepared))).hasMessageContainingAll("CODE: 3", "transactional");
        assertThatThrownBy(() -> producer.fetchPublishMessageQueues("orders")).hasStackTraceContaining("CODE: 17");
    }

    @Test
    void anUnknownOutcomeReachesTheApplicationAndIsNotHiddenByARetry() throws Exception {
        producer.send(message("orders", "first"));
        disk.failSyncs = true;

        assertThatThrownBy(() -> producer.send(message("orders", "second")))
                .hasMessageContainingAll("CODE: 1400", "Outcome unknown");
    }

    @Test
    void theVipChannelIsTwoBelowAFixedPort() throws Exception {
        node.restart("listenPort=" + (TestPorts.pick() + 2)); // the VIP channel is two below
        DefaultMQProducer vip = new DefaultMQProducer("vip");
        vip.setVipChannelEnabled(true);

        SendResult result = clients.start(vip).send(message("orders", "vip"));

        assertThat(result.getOffsetMsgId()).startsWith("7F000001%08X".formatted(node.brokerPort()));
        try (RawClient direct = new RawClient(node.brokerPort() - 2)) {
            assertThat(direct.maxOffset("orders", result.getMessageQueue().getQueueId()))
                    .isEqualTo(1);
        }
    }

    @Test
    @SuppressWarnings("deprecation")
    void offsetsAreFoundByTime() throws Exception {
        putTopic("orders", 1, 1, 6);
        producer.send(List.of(message("orders", "a"), message("orders", "b")), QUEUE);
        long firstMs = producer.earliestMsgStoreTime(QUEUE);
        RemotingClients.soon().until(() -> System.currentTimeMillis() > firstMs);
        producer.send(message("orders", "c"), QUEUE);

        assertThat(IntStream.of(0, 1, 3_600_000).mapToObj(later -> searchOffset(firstMs + later)))
                .containsExactly(0L, 2L, 3L);
        assertThat(List.of(producer.minOffset(QUEUE), producer.maxOffset(QUEUE)))
                .containsExactly(0L, 3L);
    }

    private long searchOffset(long timeMs) {
        try {
            return producer.searchOffset(QUEUE, timeMs);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private void putTopic(String name, int read, int write, int perm) throws IOException {
        try (RawClient admin = new RawClient(node.brokerPort())) {
            assertThat(admin.putTopic(name, read, write, perm).code()).isZero();
        }
    }

    private static SendCallback completing(CompletableFuture<SendResult> result) {
        return new SendCallback() {
            @Override
            public void onSuccess(SendResult sent) {
                result.complete(sent);
            }

            @Override
            public void onException(Throwable failure) {
                result.completeExceptionally(failure);
            }
        };
    }
}
