package cluster;

import io.sluice.client.SluiceClient;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;

/**
 * A member of a group, as a process, with its client's defaults. It warms up in a group of its own, says "warm", joins
 * at its first line of input, and leaves at the end of it. It prints each message's body.
 */
public final class Consumer {
    private static final int WARM_UP_MESSAGES = 1000;

    enum Client {
        SLUICE,
        ROCKETMQ
    }

    private Consumer() {}

    /** The arguments are CLIENT NAMESRV TOPIC. The group has the topic's name. */
    public static void main(String[] args) throws Exception {
        Client client = Client.valueOf(args[0]);
        CountDownLatch warm = new CountDownLatch(WARM_UP_MESSAGES);
        AutoCloseable rehearsal = join(client, args[1], "warm-" + UUID.randomUUID(), args[2], body -> warm.countDown());
        warm.await();
        rehearsal.close();
        System.out.println("warm");
        System.in.read();
        AutoCloseable member = join(client, args[1], args[2], args[2], System.out::println);
        System.in.readAllBytes();
        member.close();
        System.exit(0);
    }

    private interface Reader {
        void read(String body);
    }

    private static AutoCloseable join(Client client, String namesrv, String group, String topic, Reader reader)
            throws MQClientException {
        if (client == Client.SLUICE) {
            SluiceClient sluice = SluiceClient.create(namesrv);
            sluice.consumer(group).subscribe(topic).handleBlocking(delivery -> reader.read(delivery.bodyText()));
            return sluice;
        }
        System.setProperty("rocketmq.namesrv.addr", namesrv);
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(group);
        consumer.setNamesrvAddr(namesrv);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            messages.forEach(message -> reader.read(new String(message.getBody(), StandardCharsets.UTF_8)));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        return consumer::shutdown;
    }
}
