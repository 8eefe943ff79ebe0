package io.sluice.protocol.remoting.spring;

import static org.apache.rocketmq.spring.core.RocketMQLocalTransactionState.COMMIT;
import static org.apache.rocketmq.spring.core.RocketMQLocalTransactionState.ROLLBACK;
import static org.apache.rocketmq.spring.core.RocketMQLocalTransactionState.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.protocol.remoting.spring.Shop.Order;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.rocketmq.spring.core.RocketMQLocalRequestCallback;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** {@link Shop} on rocketmq-spring-boot-starter, given only Sluice's address. */
class SpringBootIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static TestNode node;
    private static ConfigurableApplicationContext shop;
    private static RocketMQTemplate template;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "transactionTimeOut=500", "transactionCheckInterval=500");
        // A stock consumer would find a topic that is made later only at its next poll, in 30 s.
        for (String topic : List.of("orders", "payments", "prices", "mails", "quotes", "invoices")) {
            Http.to(node).post("topics", "{'name':'" + topic + "'}").expect(201);
        }
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        shop = SpringApplication.run(
                Shop.class,
                "--spring.main.banner-mode=off",
                "--rocketmq.name-server=" + node.namesrvAddress(),
                "--rocketmq.producer.group=shop");
        template = shop.getBean(RocketMQTemplate.class);
    }

    @AfterAll
    static void stop() {
        shop.close();
        node.close();
    }

    @Test
    void objectsArriveInOrderAndByTag() {
        List<Order> paid = IntStream.range(0, 20)
                .mapToObj(number -> new Order(number, "tea"))
                .toList();

        for (Order order : paid) {
            template.syncSendOrderly("orders:draft", new Order(-1, "cake"), "customer");
            template.syncSendOrderly("orders:paid", order, "customer");
        }

        assertThat(received(Shop.Shipping.class, paid.size())).isEqualTo(paid);
    }

    @Test
    void anExpressionChoosesByHeader() {
        template.syncSend("payments", List.of(payment("small", 7), payment("large", 700)));

        assertThat(received(Shop.Review.class, 1)).containsExactly("large");
    }

    @Test
    void aDelayedMessageIsBroadcastAfterALaterOne() {
        template.syncSendDelayTimeSeconds("prices", "tomorrow", 3);
        template.convertAndSend("prices", "today");

        assertThat(received(Shop.Cache.class, 2)).containsExactly("today", "tomorrow");
    }

    @Test
    void aListenerThatThrowsGetsTheMessageAgain() {
        template.convertAndSend("mails", "welcome");

        assertThat(received(Shop.Mailer.class, 2)).containsExactly(0, 1);
    }

    /** With a callback and a key: the other forms of the 5.3.3 client give up as soon as the request is sent. */
    @Test
    void aRequestGetsItsReply() {
        CompletableFuture<String> reply = new CompletableFuture<>();
        RocketMQLocalRequestCallback<String> callback = new RocketMQLocalRequestCallback<String>() {
            @Override
            public void onSuccess(String text) {
                reply.complete(text);
            }

            @Override
            public void onException(Throwable failure) {
                reply.completeExceptionally(failure);
            }
        };

        template.sendAndReceive("quotes", "tea", callback, "key", PATIENCE.toMillis());

        assertThat(reply).succeedsWithin(PATIENCE).isEqualTo("tea costs 3");
    }

    @Test
    void onlyCommittedTransactionsArrive() {
        template.sendMessageInTransaction("invoices", text("withdrawn"), ROLLBACK);
        template.sendMessageInTransaction("invoices", text("certain"), COMMIT);
        template.sendMessageInTransaction("invoices", text("asked about"), UNKNOWN);

        assertThat(received(Shop.Books.class, 2)).containsExactlyInAnyOrder("certain", "asked about");
    }

    private static Message<String> text(String payload) {
        return MessageBuilder.withPayload(payload).build();
    }

    private static Message<String> payment(String name, int amount) {
        return MessageBuilder.withPayload(name).setHeader("amount", amount).build();
    }

    private static <T> List<T> received(Class<? extends Shop.Inbox<T>> listener, int count) {
        return await().atMost(PATIENCE)
                .until(() -> List.copyOf(shop.getBean(listener).received), all -> all.size() >= count);
    }
}
