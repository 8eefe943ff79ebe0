package io.sluice.protocol.remoting.spring;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.spring.annotation.ConsumeMode;
import org.apache.rocketmq.spring.annotation.MessageModel;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.annotation.RocketMQTransactionListener;
import org.apache.rocketmq.spring.annotation.SelectorType;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionState;
import org.apache.rocketmq.spring.core.RocketMQReplyListener;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.messaging.Message;
import org.springframework.stereotype.Component;

/** An application as one is written for RocketMQ. Nothing in it knows of Sluice. */
// The tests' class path has the gRPC starter too, whose beans have the same names.
@SpringBootApplication(excludeName = "org.apache.rocketmq.client.autoconfigure.RocketMQAutoConfiguration")
public class Shop {
    public record Order(int number, String item) {}

    abstract static class Inbox<T> {
        final Queue<T> received = new ConcurrentLinkedQueue<>();
    }

    @Component
    @RocketMQMessageListener(
            topic = "orders",
            consumerGroup = "shipping",
            selectorExpression = "paid",
            consumeMode = ConsumeMode.ORDERLY)
    public static class Shipping extends Inbox<Order> implements RocketMQListener<Order> {
        @Override
        public void onMessage(Order order) {
            received.add(order);
        }
    }

    @Component
    @RocketMQMessageListener(
            topic = "payments",
            consumerGroup = "review",
            selectorType = SelectorType.SQL92,
            selectorExpression = "amount > 100")
    public static class Review extends Inbox<String> implements RocketMQListener<String> {
        @Override
        public void onMessage(String payment) {
            received.add(payment);
        }
    }

    @Component
    @RocketMQMessageListener(topic = "prices", consumerGroup = "caches", messageModel = MessageModel.BROADCASTING)
    public static class Cache extends Inbox<String> implements RocketMQListener<String> {
        @Override
        public void onMessage(String price) {
            received.add(price);
        }
    }

    /** It fails each mail once. */
    @Component
    @RocketMQMessageListener(topic = "mails", consumerGroup = "mailer", delayLevelWhenNextConsume = 1)
    public static class Mailer extends Inbox<Integer> implements RocketMQListener<MessageExt> {
        @Override
        public void onMessage(MessageExt mail) {
            received.add(mail.getReconsumeTimes());
            if (mail.getReconsumeTimes() == 0) {
                throw new IllegalStateException("The mail server is busy.");
            }
        }
    }

    @Component
    @RocketMQMessageListener(topic = "quotes", consumerGroup = "pricing")
    public static class Pricing implements RocketMQReplyListener<String, String> {
        @Override
        public String onMessage(String item) {
            return item + " costs 3";
        }
    }

    @Component
    @RocketMQMessageListener(topic = "invoices", consumerGroup = "books")
    public static class Books extends Inbox<String> implements RocketMQListener<String> {
        @Override
        public void onMessage(String invoice) {
            received.add(invoice);
        }
    }

    /** The sender passes its first verdict along. Whatever is asked about later has been committed. */
    @RocketMQTransactionListener
    @SuppressWarnings("rawtypes") // as the interface has them
    public static class Ledger implements RocketMQLocalTransactionListener {
        @Override
        public RocketMQLocalTransactionState executeLocalTransaction(Message message, Object verdict) {
            return (RocketMQLocalTransactionState) verdict;
        }

        @Override
        public RocketMQLocalTransactionState checkLocalTransaction(Message message) {
            return RocketMQLocalTransactionState.COMMIT;
        }
    }
}
