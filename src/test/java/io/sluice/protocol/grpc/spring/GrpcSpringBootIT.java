package io.sluice.protocol.grpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.GrpcSdk;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.core.RocketMQClientTemplate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** {@link Depot} on rocketmq-v5-client-spring-boot-starter, given only Sluice's address, and no topics. */
class GrpcSpringBootIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static TestNode node;
    private static ConfigurableApplicationContext depot;
    private static RocketMQClientTemplate template;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "transactionTimeOut=500", "transactionCheckInterval=500");
        Http.to(node).post("groups", "{'name':'tracking','fifo':true}").expect(201);
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        depot = SpringApplication.run(
                Depot.class,
                "--spring.main.banner-mode=off",
                "--spring.main.register-shutdown-hook=false",
                "--rocketmq.producer.endpoints=" + node.namesrvAddress(),
                "--rocketmq.producer.request-timeout=20",
                "--rocketmq.push-consumer.endpoints=" + node.namesrvAddress(),
                "--rocketmq.simple-consumer.endpoints=" + node.namesrvAddress(),
                "--rocketmq.simple-consumer.consumer-group=couriers",
                "--rocketmq.simple-consumer.topic=parcels",
                "--rocketmq.simple-consumer.tag=ready");
        template = depot.getBean(RocketMQClientTemplate.class);
    }

    /** Each listener takes seconds to close, one after the other, and the test need not wait for that. */
    @AfterAll
    static void stop() {
        Thread closing = new Thread(depot::close);
        closing.setDaemon(true);
        closing.start();
        node.close();
    }

    @Test
    void theTemplateReceivesObjectsByTagAndAcknowledgesThem() throws ClientException {
        template.syncSendNormalMessage("parcels:draft", Map.of("item", "cake"));
        template.syncSendNormalMessage("parcels:ready", Map.of("item", "tea"));

        List<MessageView> parcels = await().atMost(PATIENCE)
                .until(() -> template.receive(16, Duration.ofMinutes(5)), all -> !all.isEmpty());
        template.ack(parcels.get(0));

        assertThat(parcels).map(GrpcSdk::text).containsExactly("{\"item\":\"tea\"}");
    }

    @Test
    void aMessageGroupWaitsForItsFailedMessage() {
        for (String step : List.of("packed", "shipped", "delivered")) {
            template.syncSendFifoMessage("steps", step, "parcel-1");
        }

        assertThat(received(Depot.Tracking.class, 4)).containsExactly("packed", "packed", "shipped", "delivered");
    }

    @Test
    void aDelayedMessageArrivesWhenItIsDue() {
        Instant due = Instant.now().plusSeconds(1).truncatedTo(ChronoUnit.MILLIS);
        template.syncSendDelayMessage("reminders", "collect it", Duration.ofSeconds(1));

        assertThat(received(Depot.Mailer.class, 1)).containsExactly("collect it");
        assertThat(depot.getBean(Depot.Mailer.class).lastAt).isAfterOrEqualTo(due);
    }

    @Test
    void onlyCommittedTransactionsArrive() throws ClientException {
        template.sendMessageInTransaction("invoices", "withdrawn")
                .getTransaction()
                .rollback();
        template.sendMessageInTransaction("invoices", "certain")
                .getTransaction()
                .commit();
        template.sendMessageInTransaction("invoices", "asked about");

        assertThat(received(Depot.Books.class, 2)).containsExactlyInAnyOrder("certain", "asked about");
    }

    private static List<String> received(Class<? extends Depot.Inbox> listener, int count) {
        return await().atMost(PATIENCE)
                .until(() -> List.copyOf(depot.getBean(listener).received), all -> all.size() >= count);
    }
}
