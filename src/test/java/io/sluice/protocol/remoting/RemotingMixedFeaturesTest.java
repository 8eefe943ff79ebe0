package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ClientOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.client.Transaction;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.frame.Frame;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests, recalls and namespaces, between RocketMQ's clients and Sluice's. Each test has topics of its own. */
class RemotingMixedFeaturesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static TestNode node;
    private static RemotingClients stock;
    private static DefaultMQProducer producer;
    private static SluiceClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        node = TestNode.start(directory, "defaultTopicQueueNums=1");
        stock = new RemotingClients(node.namesrvAddress());
        producer = stock.producer();
        client = SluiceClient.create(node.namesrvAddress());
    }

    @AfterAll
    static void stop() {
        stock.close();
        client.close();
        node.close();
    }

    @Test
    void sluiceAnswersRequestsOfBothKinds() throws Exception {
        client.createTopic("quotes", 1).await().atMost(PATIENCE);
        client.consumer("quoting")
                .subscribe("quotes")
                .handle(request -> client.producer().reply(request, ("re: " + request.bodyText()).getBytes(UTF_8)));

        assertThat(stock.request(producer, new MessageQueue("quotes", "broker-a", 0), "问题"))
                .isEqualTo("re: 问题");
        assertThat(ask("quotes", PATIENCE).body()).asString(UTF_8).isEqualTo("re: anyone?");
    }

    @Test
    void rocketMqAnswersSluiceWithACompressedReply() throws Exception {
        client.createTopic("rates", 1).await().atMost(PATIENCE);
        DefaultMQPushConsumer consumer = stock.pushConsumer("rating", "rates", "*");
        List<MessageExt> requests = RemotingClients.listen(consumer);
        CompletableFuture<Message> reply =
                client.producer().request(Message.to("rates"), PATIENCE).subscribeAsCompletionStage();

        soon().until(() -> !requests.isEmpty());
        producer.send(MessageUtil.createReplyMessage(requests.get(0), new byte[10_000]));

        assertThat(reply.join().body()).isEqualTo(new byte[10_000]);
    }

    @Test
    void aRequestTimesOutAndAReplyToOneWhoHasGoneIsRefused() {
        client.producer().sendAndAwait(Message.to("silence"));
        assertThatThrownBy(() -> ask("silence", Duration.ofMillis(500))).hasMessage("No reply came within 500 ms.");
        client.producer()
                .sendAndAwait(Message.to("silence")
                        .property("REPLY_TO_CLIENT", "gone")
                        .property("CORRELATION_ID", "1"));

        try (BlockingReceiver receiver =
                client.consumer("late").subscribe("silence").openReceiver()) {
            List<Delivery> read = Stream.generate(
                            () -> receiver.receive(PATIENCE).orElseThrow())
                    .limit(3)
                    .toList();
            read.forEach(each -> each.ack().await().indefinitely());

            assertThatThrownBy(() -> reply(read.get(0))).hasMessageContaining("is not a request");
            assertThat(read.get(1).properties()).containsEntry("TTL", "500");
            assertThatThrownBy(() -> reply(read.get(2)))
                    .hasMessage("The requester 'gone' is not connected to any broker.");
        }
    }

    @Test
    void aDelayedMessageIsRecalledByEveryKindOfSender() throws Exception {
        client.createTopic("reminders", 1).await().atMost(PATIENCE);
        Http http = Http.to(node);
        try (RawClient raw = new RawClient(node.brokerPort())) {
            Instant due = Instant.now().plusSeconds(2);
            Receipt own = client.producer()
                    .sendAndAwait(Message.to("reminders").deliverAt(due).body("own"));
            client.producer().recall(own).await().atMost(PATIENCE);

            Frame send = raw.sendRequest("reminders", 0, new byte[1]);
            send.fields().put("i", "UNIQ_KEY\1AB12\2TIMER_DELIVER_MS\1" + due.toEpochMilli() + "\2");
            String handle = "recallHandle=" + raw.call(send).fields().find("recallHandle");
            assertThat(raw.call(370, "topic=reminders", handle).fields().find("msgId"))
                    .isEqualTo("AB12");
            assertThat(raw.call(370, "topic=other", handle).remark()).contains("is for the topic 'reminders'");
            assertThat(raw.call(370, "topic=reminders", "recallHandle=?").remark())
                    .contains("not a recall handle");

            Http.Answer posted = http.post("topics/reminders/messages", "{'body':'http','deliverAt':'" + due + "'}");
            String order = "{'messageId':'%s','broker':'broker-a','dueAt':'%s'}";
            http.post("topics/reminders/recall", order.formatted("mistyped", posted.text("/dueAt")))
                    .expectProblem(404, "NO_SUCH_MESSAGE");
            http.post("topics/reminders/recall", order.formatted(posted.text("/messageId"), due.plusSeconds(60)))
                    .expectProblem(404, "NO_SUCH_MESSAGE");
            http.post("topics/reminders/recall", order.formatted(posted.text("/messageId"), posted.text("/dueAt")))
                    .expect(200);
        }
        Receipt kept = client.producer()
                .sendAndAwait(
                        Message.to("reminders").delay(Duration.ofSeconds(2)).body("kept"));

        soon().until(() -> !bodies("reminders").isEmpty());
        assertThat(bodies("reminders")).containsExactly("kept");
        assertThatThrownBy(() -> client.producer().recall(kept).await().atMost(PATIENCE))
                .hasMessageStartingWith("Not recalled: the message came due");
    }

    @Test
    @SuppressWarnings("deprecation") // in 5.x, whose other kind of namespace is only a header
    void bothKindsShareANamespace() throws Exception {
        try (SluiceClient dev = SluiceClient.create(
                        ClientOptions.of(node.namesrvAddress()).namespace("dev"));
                BlockingReceiver receiver =
                        dev.consumer("billing").subscribe("orders").openReceiver()) {
            assertThat(dev.producer()
                            .sendAndAwait(Message.to("orders").body("own"))
                            .topic())
                    .isEqualTo("orders");
            DefaultMQProducer inDev = new DefaultMQProducer("shop");
            inDev.setNamespace("dev");
            stock.start(inDev).send(RemotingClients.message("orders", "stock"));
            dev.producer()
                    .transactions("shop", check -> Uni.createFrom().nothing())
                    .prepare(Message.to("orders").body("transaction"))
                    .chain(Transaction::commit)
                    .await()
                    .atMost(PATIENCE);

            for (String body : List.of("own", "stock", "transaction")) {
                Delivery delivery = receiver.receive(PATIENCE).orElseThrow();
                assertThat(List.of(delivery.topic(), delivery.bodyText())).containsExactly("orders", body);
                delivery.ack().await().indefinitely();
            }
            assertThat(dev.route("orders").await().atMost(PATIENCE).topic()).isEqualTo("orders");
            Http.to(node).get("groups/dev%25billing").expect(200);
            Http.to(node).get("topics/orders").expect(404);
            assertThatThrownBy(() -> dev.route("x".repeat(127))).hasMessageContaining("131 characters");
        }
    }

    private static Message ask(String topic, Duration timeout) {
        return client.producer()
                .request(Message.to(topic).body("anyone?"), timeout)
                .await()
                .indefinitely();
    }

    private static void reply(Delivery request) {
        client.producer().reply(request, new byte[0]).await().atMost(PATIENCE);
    }

    private static List<String> bodies(String topic) {
        return Http.to(node).get("topics/" + topic + "/messages?queue=0").json().findValuesAsText("body");
    }
}
