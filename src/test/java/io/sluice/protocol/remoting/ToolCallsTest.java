package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
import static org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus.RECONSUME_LATER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.cli.Cli;
import io.sluice.cli.call.AdminClient;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.wire.OffsetId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.admin.OffsetWrapper;
import org.apache.rocketmq.remoting.protocol.body.CMResult;
import org.apache.rocketmq.remoting.protocol.body.ConsumeQueueData;
import org.apache.rocketmq.remoting.protocol.body.ConsumerRunningInfo;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.apache.rocketmq.tools.admin.api.MessageTrack;
import org.apache.rocketmq.tools.admin.api.TrackType;
import org.apache.rocketmq.tools.command.broker.DeleteExpiredCommitLogSubCommand;
import org.apache.rocketmq.tools.command.broker.UpdateBrokerConfigSubCommand;
import org.apache.rocketmq.tools.command.topic.TopicStatusSubCommand;
import org.apache.rocketmq.tools.command.topic.UpdateOrderConfCommand;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The calls that RocketMQ's dashboard, its exporter and mqadmin 5 make. */
class ToolCallsTest {
    private static final long TIMEOUT_MS = 5000;
    private static final String ORDER = "ORDER_TOPIC_CONFIG";

    @TempDir
    static Path directory;

    private static TestNode node;
    private static Http http;
    private static RemotingClients clients;
    private static DefaultMQProducer producer;
    private static DefaultMQAdminExt admin;
    private static String broker;

    @BeforeAll
    static void start() throws Exception {
        node = TestNode.start(
                directory, "flushDiskType=ASYNC_FLUSH", "orderMessageEnable=true", "messageDelayLevel=10ms 1h");
        http = Http.to(node);
        broker = node.node().brokerAddress().toString();
        clients = new RemotingClients(node.namesrvAddress());
        producer = clients.producer();
        admin = new DefaultMQAdminExt(TIMEOUT_MS);
        admin.setNamesrvAddr(node.namesrvAddress());
        admin.setInstanceName("tool-calls");
        admin.start();
    }

    @AfterAll
    static void stop() {
        admin.shutdown();
        clients.close();
        node.close();
    }

    @Test
    void aRunningConsumerTellsWhatItHoldsAndTakesAMessageByHand() throws Exception {
        createTopic("parcels");
        CountDownLatch stuck = new CountDownLatch(1);
        List<String> handled = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.pushConsumer("couriers", "parcels", "near || far");
        consumer.setSocksProxyConfig("{\"10.9.9.0/24\":{\"addr\":\"127.0.0.1:1\",\"password\":\"hunter2\"}}");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            handled.addAll(RemotingClients.bodies(messages));
            if (handled.size() == 1) {
                awaitRelease(stuck);
            }
            return CONSUME_SUCCESS;
        });
        consumer.start();
        String id = consumer.buildMQClientId();
        SendResult sent = producer.send(new Message("parcels", "near", "one".getBytes(UTF_8)));
        soon().until(() -> handled.size() == 1);

        ConsumerRunningInfo info = admin.getConsumerRunningInfo("couriers", id, true);
        assertThat(info.getMqTable().get(queueOf("parcels")).getCachedMsgCount())
                .isEqualTo(1);
        assertThat(info.getJstack()).contains("awaitRelease");
        assertThat(info.formatString()).contains("CONSUME_PASSIVELY").doesNotContain("hunter2");
        soon().until(() -> progress("couriers", "parcels").getPullOffset() == 1);
        String query = "?id=" + AdminClient.encode(id);
        assertThat(http.get("groups/couriers/member" + query)
                        .expect(200)
                        .response()
                        .body())
                .contains("\"held\":1")
                .doesNotContain("hunter2", "awaitRelease");
        assertThat(Cli.to(node).ok("group member couriers " + id + " --threads"))
                .contains("the consumer", "awaitRelease")
                .containsPattern("parcels +broker-a +0 +\\S+ +1  ");
        http.get("groups/couriers/member?id=nobody").expect(404);
        stuck.countDown();

        // The dashboard names no topic.
        assertThat(admin.consumeMessageDirectly("couriers", id, null, sent.getOffsetMsgId())
                        .getConsumeResult())
                .isEqualTo(CMResult.CR_SUCCESS);
        assertThat(handled).containsExactly("one", "one");
        assertThat(http.get("audit?limit=1&actor=mqadmin").text("/items/0/action"))
                .isEqualTo("deliver-message");

        SendResult other = producer.send(new Message("parcels", "abroad", "two".getBytes(UTF_8)));
        http.post("groups/couriers/subscriptions/parcels/reset", "{'to':'latest'}")
                .expect(200);
        assertThat(admin.messageTrackDetail(admin.viewMessage("parcels", other.getOffsetMsgId())))
                .extracting(MessageTrack::getTrackType)
                .containsExactly(TrackType.CONSUMED_BUT_FILTERED);
    }

    @Test
    void brokersSpeakForASluiceConsumerWhichAddsItsThreads() throws Exception {
        createTopic("letters");
        List<Delivery> held = new CopyOnWriteArrayList<>();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.consumer("postmen")
                    .subscribe("letters")
                    .deliveries()
                    .subscribe()
                    .with(held::add, failure -> {});
            soon().until(() ->
                    http.get("groups/postmen/members").json().path("members").size() == 1);
            send("letters", "one", "two");
            soon().until(() -> held.size() == 2);

            String id = admin.examineConsumerConnectionInfo("postmen")
                    .getConnectionSet()
                    .iterator()
                    .next()
                    .getClientId();
            ConsumerRunningInfo info = admin.getConsumerRunningInfo("postmen", id, true);
            assertThat(info.getJstack()).contains("brokersSpeakForASluiceConsumerWhichAddsItsThreads");
            assertThat(info.getMqTable().get(queueOf("letters")).getCachedMsgCount())
                    .isEqualTo(2);
            assertThat(ConsumerRunningInfo.analyzeSubscription(new TreeMap<>(Map.of(id, info))))
                    .isTrue();
            assertThat(ConsumerRunningInfo.analyzeProcessQueue(id, info)).isEmpty();
            held.forEach(delivery -> delivery.ack().await().indefinitely());
        }
    }

    @Test
    void retriesAndDeadLettersAreListedCountedResentAndReset() throws Exception {
        createTopic("bills");
        List<String> handled = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer consumer = clients.pushConsumer("payers", "bills", "*");
        consumer.setPersistConsumerOffsetInterval(100);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            MessageExt message = messages.get(0);
            String body = RemotingClients.bodies(messages).get(0);
            handled.add(body + "/" + message.getReconsumeTimes());
            context.setDelayLevelWhenNextConsume(
                    Map.of("dead", -1, "again", 1, "later", 2).get(body));
            return message.getReconsumeTimes() == 0 ? RECONSUME_LATER : CONSUME_SUCCESS;
        });
        consumer.start();
        String deadId = send("bills", "dead", "again", "later").get(0).getMsgId();
        soon().untilAsserted(() -> assertThat(http.get("/metrics").response().body())
                .contains(
                        "sluice_group_dead_letters{broker=\"broker-a\",group=\"payers\"} 1.0",
                        "sluice_group_waiting_retries{broker=\"broker-a\",group=\"payers\"} 1.0"));
        soon().until(() -> progress("payers", "%RETRY%payers").getConsumerOffset() == 1);

        assertThat(admin.fetchAllTopicList().getTopicList()).contains("%RETRY%payers", "%DLQ%payers");
        assertThat(admin.getAllTopicConfig(broker, TIMEOUT_MS).getTopicConfigTable())
                .containsKeys("%RETRY%payers", "%DLQ%payers");
        assertThat(admin.queryTopicConsumeByWho("%RETRY%payers").getGroupList()).containsExactly("payers");
        assertThat(admin.viewBrokerStatsData(broker, "SNDBCK_PUT_NUMS", "bills@payers")
                        .getStatsMinute()
                        .getSum())
                .isEqualTo(3);
        assertThat(admin.consumeMessageDirectly("payers", consumer.buildMQClientId(), "%DLQ%payers", deadId)
                        .getConsumeResult())
                .isEqualTo(CMResult.CR_SUCCESS);
        assertThat(handled).contains("dead/1");

        assertThat(admin.resetOffsetByTimestamp("%RETRY%payers", "payers", 0, true))
                .containsExactly(Map.entry(queueOf("%RETRY%payers"), 0L));
        soon().until(() -> Collections.frequency(handled, "again/1") == 2);

        admin.createAndUpdateSubscriptionGroupConfigList(broker, List.of(group("undertakers")));
        admin.resetOffsetByTimestamp("%DLQ%payers", "undertakers", -1, true);
        assertThat(progress("undertakers", "%DLQ%payers").getConsumerOffset()).isEqualTo(1);
        assertThat(admin.queryTopicConsumeByWho("%DLQ%payers").getGroupList()).containsExactly("undertakers");
        admin.resetOffsetByTimestamp("%DLQ%payers", "undertakers", 0, true);
        assertThat(admin.examineConsumeStats("undertakers").computeTotalDiff()).isEqualTo(1);
        assertThatThrownBy(() -> admin.resetOffsetByTimestamp("%RETRY%payers", "undertakers", 0, true))
                .hasMessageContaining("Only its own group");
    }

    @Test
    void oneQueueIsResetAfterItsGroupWas() throws Exception {
        createTopic("ledger");
        admin.createAndUpdateSubscriptionGroupConfigList(broker, List.of(group("auditors"), group("clerks")));
        send("ledger", "one", "two", "three");

        admin.resetOffsetByTimestamp("ledger", "auditors", -1, true);
        admin.resetOffsetByQueueId(broker, "auditors", "ledger", 0, 1);

        assertThat(progress("auditors", "ledger").getConsumerOffset()).isEqualTo(1);
        assertThat(admin.queryTopicsByConsumer("auditors").getTopicList()).containsOnly("ledger", "%RETRY%auditors");
        assertThat(admin.fetchConsumeStatsInBroker(broker, false, TIMEOUT_MS).getConsumeStatsList())
                .filteredOn(each -> each.containsKey("auditors"))
                .singleElement()
                .satisfies(each -> assertThat(each.get("auditors"))
                        .extracting(stats -> stats.computeTotalDiff())
                        .containsExactlyInAnyOrder(0L, 2L));
    }

    @Test
    void aListOfTopicsStopsAtTheFirstThatIsRefusedAndSaysSo() throws Exception {
        TopicConfig typed = new TopicConfig("listed-a", 2, 2, 6);
        typed.setAttributes(Map.of("+message.type", "FIFO"));

        assertThatThrownBy(() -> admin.createAndUpdateTopicConfigList(
                        broker, List.of(typed, new TopicConfig("rmq_sys_x"), new TopicConfig("listed-b"))))
                .hasMessageContaining("Stopped at 'rmq_sys_x'");

        Map<String, TopicConfig> exported =
                admin.getUserTopicConfig(broker, false, TIMEOUT_MS).getTopicConfigTable();
        assertThat(exported).doesNotContainKeys("listed-b", "broker-a", "DefaultCluster");
        assertThat(exported.get("listed-a").getAttributes()).containsEntry("message.type", "FIFO");
        assertThat(admin.fetchTopicsByCLuster("DefaultCluster").getTopicList()).contains("listed-a");
        assertThat(admin.fetchTopicsByCLuster("Another").getTopicList()).isEmpty();
    }

    @Test
    void theBrokersFiguresFollowItsTraffic() throws Exception {
        createTopic("counted");
        Map<String, String> before = admin.fetchBrokerRuntimeStats(broker).getTable();
        SendResult sent = producer.send(new Message("counted", "red", new byte[100]));
        send("counted", "two");

        Map<String, String> after = admin.fetchBrokerRuntimeStats(broker).getTable();
        assertThat(Long.parseLong(after.get("msgPutTotalTodayNow")))
                .isEqualTo(Long.parseLong(before.get("msgPutTotalTodayNow")) + 2);
        long position =
                Objects.requireNonNull(OffsetId.parse(sent.getOffsetMsgId())).position();
        assertThat(position)
                .isBetween(
                        Long.parseLong(before.get("commitLogMaxOffset")),
                        Long.parseLong(after.get("commitLogMaxOffset")) - 100);
        assertThat(after.get("commitLogDirCapacity")).matches("Total : [0-9.]+ GiB, Free : [0-9.]+ GiB\\.");
        assertThat(after.get("putMessageDistributeTime"))
                .matches("(\\[[^]: ]+]:[0-9]+ ?){13}")
                .containsPattern(":[1-9]");
        assertThat(after.get("getTotalTps")).matches("([0-9.]+ ?){3}");
        assertThat(admin.queryConsumeQueue(broker, "counted", 0, 0, 1, null).getQueueData())
                .extracting(
                        ConsumeQueueData::getPhysicOffset,
                        ConsumeQueueData::getPhysicSize,
                        ConsumeQueueData::getTagsCode)
                .containsExactly(tuple(position, 100, (long) "red".hashCode()));
        assertThat(admin.getBrokerHAStatus(broker).getMasterCommitLogMaxOffset())
                .isGreaterThan(position);
        producer.getDefaultMQProducerImpl().getMqClientFactory().sendHeartbeatToAllBrokerWithLock();
        soon().untilAsserted(() ->
                assertThat(admin.getAllProducerInfo(broker).getData()).containsKey(producer.getProducerGroup()));
    }

    @Test
    void keysAreKeptAndAnOrderGoesIntoTheRouteAndWithItsTopic() throws Exception {
        createTopic("steps");
        admin.createAndUpdateKvConfig("team", "colour", "green");
        admin.createOrUpdateOrderConf("steps", "broker-a:1", true);

        assertThat(admin.getKVListByNamespace("team").getTable()).isEqualTo(Map.of("colour", "green"));
        assertThat(admin.examineTopicRouteInfo("steps").getOrderTopicConf()).isEqualTo("broker-a:1");
        assertThat(admin.examineTopicConfig(broker, "steps").isOrder()).isTrue();
        assertThatThrownBy(() -> admin.createOrUpdateOrderConf("steps", "broker-a", true))
                .hasMessageContaining("broker-a:4;broker-b:4");

        admin.deleteKvConfig("team", "colour");
        admin.deleteTopicInBroker(Set.of(broker), "steps");
        assertThatThrownBy(() -> admin.getKVConfig("team", "colour")).hasMessageContaining("no key");
        assertThatThrownBy(() -> admin.getKVConfig(ORDER, "steps")).hasMessageContaining("no key");
    }

    @Test
    void aShorterRetentionTakesEffectAtOnceAndKeysOutliveARestart(@TempDir Path own) throws Exception {
        try (TestNode other = TestNode.start(own, "flushDiskType=ASYNC_FLUSH")) {
            Mqadmin mqadmin = new Mqadmin(other.namesrvAddress());
            Http.to(other).post("topics", "{'name':'old'}").expect(201);
            Http.to(other)
                    .post("topics/old/messages", "{'body':'one','queue':0}")
                    .expect(200);
            mqadmin.run(new UpdateOrderConfCommand(), "-t old -m put -v broker-a:2");

            mqadmin.run(new UpdateBrokerConfigSubCommand(), "-c DefaultCluster -k fileReservedTime -v 1s");

            soon().untilAsserted(() -> {
                assertThat(mqadmin.run(new DeleteExpiredCommitLogSubCommand(), "-c DefaultCluster"))
                        .contains("success");
                assertThat(mqadmin.run(new TopicStatusSubCommand(), "-t old")).contains("broker-a 0 1 1");
            });
            other.restart();
            assertThat(Http.to(other).get("brokers/broker-a").text("/retentionMs"))
                    .isEqualTo("1000");
            assertThat(new Mqadmin(other.namesrvAddress()).run(new UpdateOrderConfCommand(), "-t old -m get"))
                    .contains("broker-a:2");
        }
    }

    private static void awaitRelease(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void createTopic(String name) throws Exception {
        admin.createAndUpdateTopicConfigList(broker, List.of(new TopicConfig(name, 1, 1, 6)));
    }

    private static SubscriptionGroupConfig group(String name) {
        SubscriptionGroupConfig config = new SubscriptionGroupConfig();
        config.setGroupName(name);
        return config;
    }

    private static List<SendResult> send(String topic, String... bodies) throws Exception {
        List<SendResult> results = new ArrayList<>();
        for (String body : bodies) {
            results.add(producer.send(RemotingClients.message(topic, body)));
        }
        return results;
    }

    private static MessageQueue queueOf(String topic) {
        return new MessageQueue(topic, "broker-a", 0);
    }

    private static OffsetWrapper progress(String group, String topic) throws Exception {
        return admin.examineConsumeStats(group).getOffsetTable().get(queueOf(topic));
    }
}
