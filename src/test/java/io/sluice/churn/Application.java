package io.sluice.churn;

import io.sluice.client.ClientOptions;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.SubscriptionSettings.Order;
import io.sluice.protocol.remoting.RemotingClients;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;

/** A consuming application, as a process. It prints a line once it runs, and leaves when its input ends. */
final class Application {
    static final String TOPIC = "orders";

    enum Kind {
        SLUICE,
        STOCK
    }

    private final String name;
    private final Journal journal;

    private Application(String name, Journal journal) {
        this.name = name;
        this.journal = journal;
    }

    /** Takes its kind, its name, the name servers and the journal. */
    public static void main(String[] args) throws Exception {
        Application application = new Application(args[1], new Journal(Path.of(args[3])));
        AutoCloseable running =
                Kind.valueOf(args[0]) == Kind.SLUICE ? application.sluice(args[2]) : application.stock(args[2]);
        try (running) {
            System.out.println("running");
            System.in.readAllBytes();
        }
        System.exit(0);
    }

    private AutoCloseable sluice(String namesrv) {
        SluiceClient client = SluiceClient.create(ClientOptions.of(namesrv).clientId(name));
        for (Team team : Team.values()) {
            ConsumerOptions options = ConsumerOptions.defaults()
                    .order(team.ordered ? Order.QUEUE : Order.NONE)
                    .backoff(Duration.ofMillis(100), Duration.ofMillis(100));
            client.consumer(team.name(), options).subscribe(TOPIC).handleBlocking(delivery -> {
                if (!process(team, delivery.bodyText(), delivery.attempt())) {
                    throw new IllegalStateException("Not at the first attempt.");
                }
            });
        }
        return client;
    }

    private AutoCloseable stock(String namesrv) throws MQClientException {
        RemotingClients clients = new RemotingClients(namesrv);
        DefaultMQPushConsumer mixed = clients.pushConsumer(Team.MIXED.name(), TOPIC, "*");
        mixed.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            context.setDelayLevelWhenNextConsume(1);
            return process(Team.MIXED, messages.get(0))
                    ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS
                    : ConsumeConcurrentlyStatus.RECONSUME_LATER;
        });
        DefaultMQPushConsumer ordered = clients.pushConsumer(Team.MIXED_ORDERED.name(), TOPIC, "*");
        ordered.setSuspendCurrentQueueTimeMillis(100);
        ordered.registerMessageListener(
                (MessageListenerOrderly) (messages, context) -> process(Team.MIXED_ORDERED, messages.get(0))
                        ? ConsumeOrderlyStatus.SUCCESS
                        : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT);
        mixed.start();
        ordered.start();
        return clients;
    }

    private boolean process(Team team, MessageExt message) {
        return process(team, new String(message.getBody(), StandardCharsets.UTF_8), message.getReconsumeTimes() + 1);
    }

    private boolean process(Team team, String body, int attempt) {
        Note note = Note.parse(body);
        // Work that takes a while, so that queues change hands in the middle of it.
        LockSupport.parkNanos(Duration.ofMillis(5 + note.number() % 20).toNanos());
        if (note.failsAt(attempt)) {
            return false;
        }
        journal.append(new Journal.Line(team, name, note));
        return true;
    }
}
