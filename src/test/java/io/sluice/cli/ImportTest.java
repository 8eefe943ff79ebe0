package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.testing.Batches;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.CopyIn;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The source is another Sluice node, which answers RocketMQ's requests. Each test has a topic of two queues there. */
class ImportTest {
    private static TestNode source;
    private static TestNode target;
    private static Http from;
    private static Http to;
    private String topic;

    @BeforeAll
    static void start(@TempDir Path one, @TempDir Path other) {
        source = TestNode.start(one, "brokerName=old");
        target = TestNode.start(other, "maxMessageSize=512KiB");
        from = Http.to(source);
        to = Http.to(target);
    }

    @AfterAll
    static void stop() {
        source.close();
        target.close();
    }

    @BeforeEach
    void createTopic(TestInfo test) {
        topic = test.getTestMethod().orElseThrow().getName();
        from.post("topics", "{'name':'" + topic + "','queues':2}").expect(201);
    }

    @Test
    void messagesKeepTheirOffsetsAndGroupsTheirPlaceAndARepeatAddsOnlyWhatIsNew() throws Exception {
        assertThat(copyIn(source, 0, 1000, null).code()).isZero();
        send(0, "a", "b", "c");
        send(1, "d");
        from.post("groups", "{'name':'billing','retries':3}").expect(201);
        commit(source, 1001);

        assertThat(run("--dry-run").expect(0).out()).contains("broker-a:2", "billing", "would copy 4 messages");
        to.get("topics/" + topic).expect(404);
        assertThat(run().expect(0).out()).contains("Copied 4 messages, and moved 1 positions");
        assertCopied();
        assertThat(to.get("groups/billing").text("/retries")).isEqualTo("3");
        assertThat(to.get("groups/billing/lag").text("/queues/0/offset")).isEqualTo("1001");
        assertThat(to.get("topics/" + topic).text("/brokers/0/offsets/0/minOffset"))
                .isEqualTo("1000");

        assertThat(copyIn(source, 1003, 1010, Batches.of("after a gap")).code()).isZero();
        commit(target, 1003);

        Cli.Result second = run().expect(1);
        assertThat(second.out()).contains("Copied 1 messages, and moved 0 positions");
        assertThat(second.err()).contains("no longer has 7 messages", "--leave expired");
        assertCopied();
    }

    @Test
    void aRunThatFailsHalfwayIsFinishedByTheNext() {
        send(0, "a".repeat(200_000), "b".repeat(200_000), "c".repeat(600_000), "d");

        Cli.Result first = run().expect(1);
        assertThat(first.out()).contains("Copied 2 messages");
        assertThat(first.err()).contains("queue 0 of old", "Not stored", "incomplete");
        target.restart("maxMessageSize=");
        to = Http.to(target);

        assertThat(run().expect(0).out()).contains("Copied 2 messages");
        assertCopied();
    }

    @Test
    void aQueueThatOthersHaveWrittenToIsRefused() throws Exception {
        send(0, "a");
        run().expect(0);
        send(0, "b", "c");
        assertThat(copyIn(target, 0, 0, Batches.of("a repeat")).remark()).contains("ends at offset 1");
        assertThat(copyIn(target, 1, 5, null).remark()).contains("written there first");
        to.post("topics/" + topic + "/messages", "{'body':'foreign','queue':0}").expect(200);

        assertThat(run().expect(1).err()).contains("not from RocketMQ's queue 0 of old");
        assertThat(read(to, 0)).hasSize(2);
    }

    @Test
    void aReadOnlyTopicStaysSoAndStillGetsWhatIsNew() throws Exception {
        send(0, "a");
        from.call("PATCH", "topics/" + topic, "{'perm':4}").expect(200);

        run().expect(0);
        assertThat(copyIn(source, 1, 1, Batches.of("b")).code()).isZero();
        assertThat(run().expect(0).out()).contains("Copied 1 messages");

        assertCopied();
        assertThat(to.get("topics/" + topic).text("/brokers/0/perm")).isEqualTo("4");
        to.call("PATCH", "topics/" + topic, "{'perm':6}").expect(200);
        assertThat(run().expect(1).err()).contains("has queues with perm 4", "--leave settings");
    }

    @Test
    void aTopicKeepsItsTypeWithItsOtherMessagesAndAGroupItsOrderAndDelays() throws IOException {
        send(0, "normal");
        from.call("PATCH", "topics/" + topic, "{'messageType':'fifo'}").expect(200);
        from.post("groups", "{'name':'orderly','fifo':true,'retryDelaysMs':[100,2000]}")
                .expect(201);
        try (RawClient client = new RawClient(source.brokerPort())) {
            client.call(15, "consumerGroup=orderly", "topic=" + topic, "queueId=0", "commitOffset=0");
        }

        assertThat(run().expect(0).out()).contains("orderly (fifo)", "Copied 1 messages");

        assertThat(to.get("topics/" + topic).text("/messageType")).isEqualTo("fifo");
        assertThat(to.get("groups/orderly").text("/fifo")).isEqualTo("true");
        assertThat(to.get("groups/orderly").json().get("retryDelaysMs")).hasToString("[100,2000]");
    }

    @Test
    void queuesThatAreOnlyReadStaySo() {
        from.post("topics", "{'name':'draining','readQueues':4,'writeQueues':3}")
                .expect(201);

        Cli.to(target).ok("import --topics draining --from " + source.namesrvAddress());

        assertThat(to.get("topics/draining").text("/brokers/0/readQueues")).isEqualTo("4");
        assertThat(to.get("topics/draining").text("/brokers/0/writeQueues")).isEqualTo("3");
    }

    @Test
    void aBrokerThatIsDownIsNamed() throws IOException {
        String both;
        try (ScriptedRocketMq other = new ScriptedRocketMq()) {
            both = "import --topics %s --from %s;%s".formatted(topic, source.namesrvAddress(), other.address());
            other.bodies.put(
                    21, "{'topicConfigTable':{'" + topic + "':{'readQueueNums':1,'writeQueueNums':1,'perm':6}}}");
            assertThat(run("--brokers", "old,scripted").expect(1).err()).contains("does not list RocketMQ's scripted");
            to.get("topics/" + topic).expect(404);
            Cli.to(target).ok(both);
        }

        assertThat(Cli.to(target).run(both).expect(1).err()).contains("does not list RocketMQ's scripted");
    }

    @Test
    void whatStaysInRocketMqFailsTheImportUnlessItIsLeftOnPurpose(@TempDir Path directory) throws IOException {
        try (ScriptedRocketMq old = new ScriptedRocketMq();
                TestNode fresh = TestNode.start(directory)) {
            String one = "{'readQueueNums':1,'writeQueueNums':1,'perm':6}";
            old.bodies.put(21, """
                    {'topicConfigTable':{'%DLQ%g':ONE,'%RETRY%g_t':ONE,'SCHEDULE_TOPIC_XXXX':ONE,'t':{'readQueueNums':1,
                    'writeQueueNums':1,'perm':6,'attributes':{'message.type':'FIFO','cleanup.policy':'COMPACTION'}}}}
                    """.replace("ONE", one));
            old.bodies.put(402, "{'messageRequestModeMap':{'t':{'g':{'mode':'POP'}}}}");
            old.bodies.put(28, "{'table':{'timerCongestNum':'2'}}");
            old.bodies.put(43, "{'offsetTable':{'RMQ_SYS_TRANS_HALF_TOPIC@CID_RMQ_SYS_TRANS':{0:4}}}");
            old.ends.putAll(
                    Map.of("%DLQ%g", 3L, "%RETRY%g_t", 4L, "SCHEDULE_TOPIC_XXXX", 5L, "RMQ_SYS_TRANS_HALF_TOPIC", 10L));
            String command = "import --from " + old.address();

            assertThat(Cli.to(fresh).run(command).expect(1).err())
                    .contains("2 timers", "3 dead letters", "4 unread retries", "5 delayed", "6 transactions")
                    .contains("g has popped and not acknowledged", "[cleanup.policy=COMPACTION]");
            assertThat(Cli.to(fresh)
                            .run(command + " --leave delayed,transactions,retries,settings")
                            .expect(1)
                            .err())
                    .contains("--leave pops,dead-letters.");
            Cli.to(fresh)
                    .run(command + " --leave delayed,transactions,retries,settings,pops,dead-letters")
                    .expect(0);
        }
    }

    @Test
    void mistakesAreNamed() {
        to.post("topics", "{'name':'" + topic + "','queues':3}").expect(201);
        Cli cli = Cli.to(target);

        assertThat(run().expect(1).err()).contains("{broker-a=3} in Sluice", "need {broker-a=2}");
        assertThat(run("--cluster", "none").expect(4).err()).contains("no broker in 'none'");
        assertThat(run("--topics", "absent").expect(4).err()).contains("no topic 'absent'");
        assertThat(cli.run("import --from nowhere").expect(2).err()).contains("not an address");
        assertThat(cli.run("import --from 127.0.0.1:" + source.brokerPort())
                        .expect(4)
                        .err())
                .contains("Is it a name server?");
    }

    private Cli.Result run(String... more) {
        return Cli.to(target).run("import --from " + source.namesrvAddress() + " --topics " + topic, more);
    }

    private void send(int queue, String... bodies) {
        for (String body : bodies) {
            String message =
                    "{'body':'%s','queue':%s,'tag':'t','key':'k','properties':{'n':'1'}}".formatted(body, queue);
            from.post("topics/" + topic + "/messages", message).expect(200);
        }
    }

    private Frame copyIn(TestNode node, long end, long offset, Batch batch) throws IOException {
        long topicId = Http.to(node).get("topics/" + topic).json().get("id").asLong();
        try (RawClient client = new RawClient(node.brokerPort())) {
            return client.call(Call.COPY_IN, new CopyIn(topicId, 0, end, offset, batch));
        }
    }

    private void commit(TestNode node, long offset) throws IOException {
        try (RawClient client = new RawClient(node.brokerPort())) {
            assertThat(client.call(15, "consumerGroup=billing", "topic=" + topic, "queueId=0", "commitOffset=" + offset)
                            .code())
                    .isZero();
        }
    }

    private void assertCopied() {
        assertThat(List.of(read(to, 0), read(to, 1))).isEqualTo(List.of(read(from, 0), read(from, 1)));
    }

    /** All that is to be the same on both sides. */
    private JsonNode read(Http http, int queue) {
        JsonNode items = http.get("topics/" + topic + "/messages?queue=" + queue)
                .expect(200)
                .json()
                .get("items");
        items.forEach(item -> ((ObjectNode) item).remove(List.of("broker", "storedAt")));
        List<String> addedByAPull = List.of("MSG_REGION", "TRACE_ON", "CLUSTER");
        items.forEach(item -> ((ObjectNode) item.get("properties")).remove(addedByAPull));
        return items;
    }
}
