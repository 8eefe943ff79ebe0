package io.sluice.node;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.client.SluiceClient;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.ArchivedOrders;
import io.sluice.testing.GrpcSdk;
import io.sluice.testing.Http;
import io.sluice.testing.Minio;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveInS3Test {
    @TempDir
    Path directory;

    private Minio minio;
    private TestNode node;
    private Http http;
    private ArchivedOrders orders;

    @BeforeEach
    void start() throws IOException {
        minio = Minio.start(directory.resolve("minio"));
        node = TestNode.start(directory.resolve("data"), ArchivedOrders.settings(minio.settings("shop")));
        http = Http.to(node);
        orders = new ArchivedOrders(http);
    }

    @AfterEach
    void stop() {
        if (minio != null) {
            minio.close();
            node.close();
        }
    }

    @Test
    void everyKindOfConsumerReadsRetriesAndFindsWhatHasLeftTheLog() throws Exception {
        orders.send(http, 100);
        ArchivedOrders.awaitArchived(http);
        Cli cli = Cli.to(node);
        cli.ok("group create sdk");
        cli.ok("group subscribe sdk orders --start earliest");
        assertThat(http.get("groups/sdk/lag").text("/lag")).isEqualTo("100");

        Set<String> own = ConcurrentHashMap.newKeySet();
        Set<String> retried = ConcurrentHashMap.newKeySet();
        try (RemotingClients remoting = new RemotingClients(node.namesrvAddress());
                GrpcSdk sdk = new GrpcSdk(node.namesrvAddress());
                SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            DefaultMQPushConsumer push = remoting.pushConsumer("push", "orders", "*");
            push.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
                MessageExt message = messages.get(0);
                context.setDelayLevelWhenNextConsume(1);
                if (message.getKeys().equals("k7") && message.getReconsumeTimes() == 0) {
                    return ConsumeConcurrentlyStatus.RECONSUME_LATER;
                }
                retried.add(new String(message.getBody(), UTF_8));
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            });
            push.start();
            client.consumer("own").subscribe("orders").handle(each -> {
                own.add(each.bodyText());
                return Uni.createFrom().voidItem();
            });

            assertThat(GrpcSdk.consume(sdk.simple("sdk", "orders"), 100).stream()
                            .map(GrpcSdk::text))
                    .isEqualTo(orders.bodies);
            soon().until(() -> own.containsAll(orders.bodies) && retried.containsAll(orders.bodies));
        }

        JsonNode found = http.get("topics/orders/search?key=k42").json().at("/items/0");
        assertThat(found.get("offset").asLong()).isEqualTo(42);
        assertThat(http.get("topics/orders/search?id=" + found.get("messageId").asText())
                        .text("/items/0/offset"))
                .isEqualTo("42");
        assertThat(http.get("topics/orders/search?latest=true&limit=1").text("/items/0/offset"))
                .isEqualTo("99");
        cli.ok("group reset sdk orders --to earliest --yes");
        assertThat(http.get("groups/sdk/lag").text("/lag")).isEqualTo("100");
        assertThat(cli.ok("topic show orders"))
                .containsPattern("Retention +unlimited")
                .contains("in the archive");
        assertThat(http.get("/metrics").response().body())
                .containsPattern("sluice_topic_archive_bytes\\{[^}]*\"orders\"} [1-9]");
        assertThat(directory.resolve("data/commitlog/archive")).doesNotExist();

        cli.ok("topic update orders --queues 2");
        http.post("topics/orders/messages", "{'body':'kept','queue':1}").expect(200);
        List.of("push", "own", "sdk").forEach(group -> cli.ok("group unsubscribe " + group + " orders --yes"));
        cli.ok("config set queueWriteGrace=0");
        cli.ok("topic update orders --queues 1");
        soon().until(() -> "retention".equals(http.get("topics/orders").text("/brokers/0/removal/progress/waitsFor")));

        cli.ok("topic delete orders --force --yes");
        soon().until(() -> minio.keys("shop").isEmpty());
    }

    @Test
    void aStoreThatIsDownOrRefusesTheKeyCostsNoSendAndNoMessageAndShowsNoSecret() throws Exception {
        orders.send(http, 40);
        ArchivedOrders.awaitArchived(http);
        minio.kill();
        node.restart();
        http = Http.to(node);
        orders.send(http, 40);
        Set<String> consumed = ConcurrentHashMap.newKeySet();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.consumer("own").subscribe("orders").handle(each -> {
                consumed.add(each.bodyText());
                return Uni.createFrom().voidItem();
            });

            awaitAlert(
                    "The archive at s3://archive/shop/ cannot be",
                    "Connection refused",
                    "of the log that has expired is kept");
            assertThat(http.get("topics/orders/messages?queue=0&offset=0")
                            .expect(503)
                            .text("/detail"))
                    .contains("cannot be read");
            soon().untilAsserted(() ->
                    assertThat(http.get("groups/own/lag").response().body()).contains("\"lag\":80"));

            minio.startAgain();
            node.restart("archiveSecretKey=a-wrong-secret");
            http = Http.to(node);
            awaitAlert("S3 answered 403 SignatureDoesNotMatch. Check the credentials");
            assertThat(http.get("config").expect(200).response().body()
                            + http.get("alerts").response().body())
                    .contains("archiveSecretKey")
                    .doesNotContain("a-wrong-secret", Minio.ACCESS_KEY);
            assertThat(consumed).isEmpty();

            node.restart("archiveSecretKey=" + Minio.SECRET_KEY);
            http = Http.to(node);
            ArchivedOrders.awaitArchived(http);
            soon().until(() -> consumed.containsAll(orders.bodies));
        }
        assertThat(http.get("alerts?kind=archive-failing").json().get("items")).isEmpty();
    }

    @Test
    void aBackupIsRestoredWithTheArchiveInPlaceAndCannotHarmIt() throws Exception {
        orders.send(http, 40);
        ArchivedOrders.awaitArchived(http);
        List<String> keys = minio.keys("shop");
        String config = Files.write(directory.resolve("broker.conf"), minio.settings("shop"))
                .toString();
        String backup = directory.resolve("backup").toString();
        Path restored = directory.resolve("restored");

        Cli.execute("", "store", "backup", directory.resolve("data").toString(), backup)
                .expect(0);
        assertThat(Cli.execute("", "store", "verify", backup).expect(2).err()).contains("If they are in S3");
        assertThat(Cli.execute("", "store", "restore", backup, restored.toString(), "-c", config)
                        .expect(0)
                        .out())
                .contains("40 messages in " + keys.size() + " objects", "Nothing is lost.");

        try (TestNode copy = TestNode.start(restored, ArchivedOrders.settings(minio.settings("shop")))) {
            orders.check(Http.to(copy));
            Http.to(copy)
                    .post("topics/orders/messages", "{'body':'only in the copy'}")
                    .expect(200);
            soon().until(() -> minio.keys("shop").size() > keys.size());
            Cli.to(copy).ok("topic delete orders --yes");
            soon().until(() -> minio.keys("shop").size() <= keys.size());
        }
        assertThat(minio.keys("shop")).isEqualTo(keys);
    }

    private void awaitAlert(String... words) {
        soon().untilAsserted(
                        () -> assertThat(http.get("alerts?kind=archive-failing").text("/items/0/message"))
                                .contains(words));
    }
}
