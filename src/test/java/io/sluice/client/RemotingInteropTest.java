package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of client reads what the other wrote. */
@Timeout(120)
class RemotingInteropTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Long enough for RocketMQ's producer to compress it. */
    private static final String BODY = "订单 ".repeat(2_000);

    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        client = SluiceClient.create(node.namesrvAddress());
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
    }

    @Test
    void theSluiceClientReadsWhatARocketMqProducerWrote() throws Exception {
        var message = new org.apache.rocketmq.common.message.Message("orders", "paid", "o-17", BODY.getBytes(UTF_8));
        message.putUserProperty("region", "东");
        DefaultMQProducer producer = new DefaultMQProducer("remoting");
        producer.setNamesrvAddr(node.namesrvAddress());
        producer.start();
        try (BlockingReceiver receiver =
                client.consumer("billing").subscribe("orders", "paid").openReceiver()) {
            SendResult result = producer.send(message, PATIENCE.toMillis());

            Delivery delivery = receiver.receive(PATIENCE).orElseThrow();

            assertThat(delivery)
                    .returns(result.getMsgId(), Delivery::id)
                    .returns("o-17", Delivery::key)
                    .returns(BODY, Delivery::bodyText);
            assertThat(delivery.properties()).containsEntry("region", "东");
        } finally {
            producer.shutdown();
        }
    }

    @Test
    void aRocketMqConsumerReadsWhatTheSluiceClientWrote() throws Exception {
        Receipt receipt = client.producer(ProducerOptions.defaults().compression(Compression.ZSTD))
                .sendAndAwait(Message.to("orders")
                        .key("o-17")
                        .tag("paid")
                        .property("region", "东")
                        .body(BODY));
        DefaultLitePullConsumer consumer = new DefaultLitePullConsumer("remoting");
        consumer.setNamesrvAddr(node.namesrvAddress());
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.start();
        try {
            consumer.assign(List.of(new MessageQueue("orders", receipt.broker(), receipt.queue())));

            MessageExt message = consumer.poll(PATIENCE.toMillis()).get(0);

            assertThat(message)
                    .returns(receipt.messageId(), MessageExt::getMsgId)
                    .returns("o-17", MessageExt::getKeys)
                    .returns("paid", MessageExt::getTags)
                    .returns("东", read -> read.getUserProperty("region"))
                    .returns(BODY, read -> new String(read.getBody(), UTF_8));
        } finally {
            consumer.shutdown();
        }
    }
}
