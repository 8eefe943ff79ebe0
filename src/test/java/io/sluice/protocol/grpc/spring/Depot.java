package io.sluice.protocol.grpc.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.client.annotation.RocketMQMessageListener;
import org.apache.rocketmq.client.annotation.RocketMQTransactionListener;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.TransactionResolution;
import org.apache.rocketmq.client.core.RocketMQListener;
import org.apache.rocketmq.client.core.RocketMQTransactionChecker;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;

/** An application as one is written for RocketMQ's proxy. Nothing in it knows of Sluice. */
// The tests' class path has the remoting starter too, whose beans have the same names.
@SpringBootApplication(excludeName = "org.apache.rocketmq.spring.autoconfigure.RocketMQAutoConfiguration")
public class Depot {
    abstract static class Inbox implements RocketMQListener {
        final Queue<String> received = new ConcurrentLinkedQueue<>();
        volatile Instant lastAt;

        @Override
        public ConsumeResult consume(MessageView message) {
            lastAt = Instant.now();
            received.add(UTF_8.decode(message.getBody()).toString());
            return ConsumeResult.SUCCESS;
        }
    }

    /** It fails the first attempt at "packed". */
    @Component
    @RocketMQMessageListener(topic = "steps", consumerGroup = "tracking", tag = "*")
    public static class Tracking extends Inbox {
        @Override
        public ConsumeResult consume(MessageView message) {
            super.consume(message);
            return List.copyOf(received).equals(List.of("packed")) ? ConsumeResult.FAILURE : ConsumeResult.SUCCESS;
        }
    }

    @Component
    @RocketMQMessageListener(topic = "reminders", consumerGroup = "mailer", tag = "*")
    public static class Mailer extends Inbox {}

    @Component
    @RocketMQMessageListener(topic = "invoices", consumerGroup = "books", tag = "*")
    public static class Books extends Inbox {}

    /** It knows the outcome of one transaction only, so the others depend on their senders' verdicts. */
    @RocketMQTransactionListener
    public static class Ledger implements RocketMQTransactionChecker {
        @Override
        public TransactionResolution check(MessageView message) {
            return UTF_8.decode(message.getBody()).toString().equals("asked about")
                    ? TransactionResolution.COMMIT
                    : TransactionResolution.UNKNOWN;
        }
    }
}
