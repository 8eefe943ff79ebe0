package io.sluice.protocol.remoting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RocketMQ's requests, frame by frame: the edges that its clients hide or never reach. */
class RequestsTest {
    private TestNode node;
    private RawClient client;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        node = TestNode.start(directory);
        client = new RawClient(node.brokerPort());
        client.putTopic("orders", 2, 2, 6);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        node.close();
    }

    @Test
    void aMalformedOrOversizedFrameClosesThatConnectionAlone() throws IOException {
        List<String> garbage = List.of(
                ByteBufUtil.hexDump("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)),
                "0100000000000002", // one byte over 16 MiB
                "ffffffff00000002",
                "0000000000000000",
                "0000000602000002abcd", // no such encoding
                "00000006000000097b7d", // a header longer than its frame
                "00000006000000027b7d", // {}
                "00000006010000020000");
        for (int port : List.of(node.brokerPort(), node.node().namesrvAddress().port())) {
            for (String hex : garbage) {
                try (RawClient bad = new RawClient(port)) {
                    bad.write(ByteBufUtil.decodeHexDump(hex));
                    assertThat(bad.isClosedByPeer()).as(hex).isTrue();
                }
            }
        }

        assertThat(client.send("orders", 0, "still here").code()).isZero();
    }

    @Test
    void badSendsNameTheirLimitAndCreateNothing() throws IOException {
        assertRefused(
                client.call(client.sendRequest("big", 0, new byte[(4 << 20) + 1])),
                13,
                "Not stored",
                "maxMessageSize=4194304");
        assertRefused(client.send("no spaces", 0, "x"), 29, "Not stored", "Only A-Z");
        assertRefused(client.send("t".repeat(128), 0, "x"), 29, "1 to 127");
        assertRefused(client.send("%DLQ%nobody", 0, "x"), 16, "reserved");
        assertRefused(client.send("%RETRY%nobody", 0, "x"), 26, "no group 'nobody'");
        assertRefused(client.send("orders", 2, "x"), 1, "Not stored", "Queue 2 is out of range", "2 write queues");
        assertRefused(client.call(310, "b=orders", "g=1", "e=one"), 29, "Not stored", "'e' is 'one'");
        assertRefused(client.call(30, "topic=big", "queueId=0"), 17, "no topic 'big'");
        assertThat(client.call(client.sendRequest("big", 0, new byte[4 << 20])).code())
                .isZero();
    }

    @Test
    void everyOtherRequestIsAnsweredAsUnsupported() throws IOException {
        try (RawClient namesrv = new RawClient(node.node().namesrvAddress().port())) {
            for (int code : List.of(0, 103, 301, 200_055, -1)) {
                assertRefused(client.call(code), 3, "code " + code, "broker");
                assertRefused(namesrv.call(code), 3, "code " + code, "name server");
            }
        }
        assertRefused(
                client.call(
                        11,
                        "consumerGroup=raw",
                        "topic=orders",
                        "queueId=0",
                        "queueOffset=0",
                        "maxMsgNums=1",
                        "expressionType=XPATH"),
                3,
                "XPATH");
    }

    @Test
    void queueCountsAndPermissionsAreEnforced() throws IOException {
        client.putTopic("orders", 2, 2, 6);
        assertThat(client.send("orders", 1, "x").code()).isZero();
        assertRefused(client.call(client.pullRequest("orders", 2, 0, 0)), 1, "2 read queues");

        client.putTopic("orders", 2, 2, 4);
        assertRefused(client.send("orders", 0, "x"), 16, "may not be written to", "perm is 4");
        assertThat(client.call(client.pullRequest("orders", 1, 0, 0)).code()).isZero();

        client.putTopic("orders", 2, 2, 2);
        assertThat(client.send("orders", 0, "x").code()).isZero();
        assertRefused(client.call(client.pullRequest("orders", 1, 0, 0)), 16, "may not be read");
        assertRefused(client.putTopic("orders", 0, 2, 6), 29, "1 to 10000");
        assertRefused(client.putTopic("orders", 2, 2, 8), 29, "perm is 8");
    }

    @Test
    void sendsThatFollowAFirstSendWaitBehindItInOrder() throws IOException {
        List<String> sent = IntStream.range(0, 30).mapToObj(Integer::toString).toList();
        ByteArrayOutputStream together = new ByteArrayOutputStream();
        for (String body : sent) {
            together.write(RawClient.encode(client.sendRequest("fresh", 0, body.getBytes(UTF_8))));
        }

        client.write(together.toByteArray());

        for (int i = 0; i < sent.size(); i++) {
            assertThat(client.read().code()).isZero();
        }
        assertThat(bodies(client.call(client.pullRequest("fresh", 0, 0, 0)))).isEqualTo(sent);
    }

    @Test
    void onlyTheTemplateIsATemplate() throws IOException {
        client.putTopic("wide", 100, 100, 7);

        client.call(310, "b=fresh", "c=wide", "d=100", "e=0", "g=1");

        assertRefused(client.send("fresh", 8, "x"), 1, "8 write queues");
    }

    @Test
    void aHeldPullIsAnsweredByTheNextMessageOrAtItsTime() throws IOException {
        assertThat(client.call(client.pullRequest("orders", 0, 0, 50)).code()).isEqualTo(19);

        client.write(client.pullRequest("orders", 0, 0, 60_000));
        client.maxOffset("orders", 0);
        try (RawClient producer = new RawClient(node.brokerPort())) {
            producer.send("orders", 0, "wake");
        }

        assertThat(bodies(client.read())).containsExactly("wake");
    }

    @Test
    void anOffsetPastTheEndIsNotCommittedAndSkipsNothing() throws IOException {
        client.send("orders", 0, "a");

        assertRefused(
                client.call(15, "consumerGroup=raw", "topic=orders", "queueId=0", "commitOffset=100"), 29, "0 to 1");
        Frame moved = client.call(client.pullRequest("orders", 0, 100, 0));

        assertThat(moved.code()).isEqualTo(21);
        assertThat(moved.fields().find("nextBeginOffset")).isEqualTo("0");
    }

    @Test
    void aCommitSentOneWayJustBeforeClosingIsKept() throws IOException {
        client.send("orders", 0, "a");
        try (RawClient leaving = new RawClient(node.brokerPort())) {
            Fields fields = new Fields()
                    .put("consumerGroup", "new-group")
                    .put("topic", "orders")
                    .put("queueId", 0)
                    .put("commitOffset", 1);
            leaving.write(new Frame(
                    Frame.Encoding.BINARY, Frame.Kind.ONE_WAY, 15, 0, 1, null, fields, Unpooled.EMPTY_BUFFER));
        }

        RemotingClients.soon()
                .until(() -> "1"
                        .equals(client.call(14, "consumerGroup=new-group", "topic=orders", "queueId=0")
                                .fields()
                                .find("offset")));
    }

    @Test
    void aQueueLockIsExclusiveEvenAcrossARestart() throws IOException {
        assertThat(lock(41, "first")).contains("orders").doesNotContain("missing");

        node.restart();
        client.close();
        client = new RawClient(node.brokerPort());

        assertThat(lock(41, "second")).isEqualTo("{\"lockOKMQSet\":[]}");
        lock(42, "first");
        assertThat(lock(41, "second")).contains("orders");
    }

    @Test
    void membersAreToldWhenOneJoinsAndWhenItsConnectionCloses() throws IOException {
        heartbeat(client, "first");
        assertThat(client.read().code()).isEqualTo(40);
        try (RawClient other = new RawClient(node.brokerPort())) {
            heartbeat(other, "second");

            assertThat(client.read().fields().find("consumerGroup")).isEqualTo("billing");
            assertThat(text(client.call(38, "consumerGroup=billing"))).contains("[\"first\",\"second\"]");
        }

        assertThat(client.read().code()).isEqualTo(40);
        assertThat(text(client.call(38, "consumerGroup=billing"))).contains("[\"first\"]");
    }

    @Test
    void aMemberLeavesAGroupThatItsHeartbeatNoLongerLists() throws IOException {
        heartbeat(client, "first");
        assertThat(client.call(38, "consumerGroup=billing").code()).isZero();

        client.call(client.request(34, "{\"clientID\":\"first\"}".getBytes(UTF_8)));

        RemotingClients.soon()
                .until(() -> client.call(38, "consumerGroup=billing").code() == 1);
    }

    @Test
    void aPushConsumersEndIsWhereItWasAtItsStartEvenIfItsTopicsVersionWasRenewed() throws IOException {
        long startedAtMs = System.currentTimeMillis();
        client.send("orders", 0, "sent while it looked for the topic");
        long sentAtMs = System.currentTimeMillis();
        RemotingClients.soon().until(() -> System.currentTimeMillis() > sentAtMs);
        String heartbeat = """
        {"clientID":"c","consumerDataSet":[{"groupName":"billing","consumeType":"CONSUME_PASSIVELY",
        "subscriptionDataSet":[{"topic":"orders","subVersion":%s},{"topic":"%%RETRY%%billing","subVersion":%s}]}]}
        """.formatted(sentAtMs + 1, startedAtMs);
        client.call(client.request(34, heartbeat.getBytes(UTF_8)));

        assertThat(client.call(14, "consumerGroup=billing", "topic=orders", "queueId=0")
                        .fields()
                        .find("offset"))
                .isEqualTo("0");
    }

    @Test
    void offsetsFromADeletedTopicAreKeptOutOfItsSuccessor() throws IOException {
        String[] commit = {"consumerGroup=raw", "topic=orders", "queueId=0", "commitOffset=1"};
        client.send("orders", 0, "old");
        client.call(15, commit);
        client.write(client.pullRequest("orders", 0, 1, 60_000));
        client.maxOffset("orders", 0);

        Http.to(node).call("DELETE", "/api/v1/topics/orders?force=true", "").expect(204);
        assertRefused(client.read(), 17, "deleted");
        client.send("orders", 0, "new");

        assertThat(client.call(14, commit).code()).isEqualTo(22);
        assertRefused(client.call(15, commit), 29, "made again");
        assertThat(client.call(client.pullRequest("orders", 0, 1, 0)).fields().find("nextBeginOffset"))
                .isEqualTo("0");
        assertRefused(client.call(15, commit), 29, "made again");
        assertThat(bodies(client.call(client.pullRequest("orders", 0, 0, 0)))).containsExactly("new");
        assertThat(client.call(15, commit).code()).isZero();
    }

    @Test
    void theNameServerGivesRoutesAndTheCluster() throws IOException {
        String broker =
                "{\"cluster\":\"DefaultCluster\",\"brokerName\":\"broker-a\",\"brokerAddrs\":{\"0\":\"127.0.0.1:%s\"}}"
                        .formatted(node.brokerPort());
        try (RawClient namesrv = new RawClient(node.node().namesrvAddress().port())) {
            assertThat(text(namesrv.call(105, "topic=TBW102"))).contains(broker, "\"writeQueueNums\":8,\"perm\":7");
            assertThat(text(namesrv.call(106))).contains(broker, "{\"DefaultCluster\":[\"broker-a\"]}");
            assertThat(text(namesrv.call(206))).contains("\"orders\"", "\"SCHEDULE_TOPIC_XXXX\"");
            assertRefused(namesrv.call(105, "topic=missing"), 17, "no topic 'missing'");
        }
    }

    private String lock(int code, String clientId) throws IOException {
        String body = """
                {"consumerGroup":"billing","clientId":"%s","mqSet":[
                {"topic":"orders","brokerName":"broker-a","queueId":0},{"topic":"missing","queueId":0}]}
                """.formatted(clientId);
        return text(client.call(client.request(code, body.getBytes(UTF_8))));
    }

    private static void heartbeat(RawClient from, String clientId) throws IOException {
        String body = "{\"clientID\":\"%s\",\"consumerDataSet\":[{\"groupName\":\"billing\"}]}".formatted(clientId);
        assertThat(from.call(from.request(34, body.getBytes(UTF_8))).code()).isZero();
    }

    private static String text(Frame response) {
        return response.body().toString(UTF_8);
    }

    private static List<String> bodies(Frame response) {
        return RemotingClients.bodies(MessageDecoder.decodes(response.body().nioBuffer()));
    }

    private static void assertRefused(Frame response, int code, String... reasons) {
        assertThat(response.remark()).contains(reasons);
        assertThat(response.code()).isEqualTo(code);
    }
}
