package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.faults.History.Stored;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.exception.RemotingException;

/** Producers and consumers of both kinds, which go on through every fault and tell the {@link History}. */
final class Workload implements AutoCloseable {
    static final String TOPIC = "orders";
    static final String GROUP = "own";
    static final int QUEUES = 3;

    private static final int MAX_IN_FLIGHT = 50;
    private static final long SEND_EVERY_MS = 25;

    /** The acknowledgements to one kind of client. */
    static final class Pulse {
        private long lastMs = MonotonicClock.nowMs();
        private long longestGapMs;
        private long count;

        synchronized void beat() {
            longestGapMs = Math.max(longestGapMs, MonotonicClock.nowMs() - lastMs);
            lastMs = MonotonicClock.nowMs();
            count++;
        }

        synchronized long count() {
            return count;
        }

        /** Since the last call. */
        synchronized long takeLongestGapMs() {
            long gapMs = longestGapMs;
            longestGapMs = 0;
            return gapMs;
        }
    }

    final Pulse own = new Pulse();
    final Pulse stock = new Pulse();

    private final History history;
    private final SluiceClient client;
    private final RemotingClients stockClients;
    private final List<Thread> senders = new ArrayList<>();
    private volatile boolean stopping;

    Workload(String nameServers, History history) throws MQClientException {
        this.history = history;
        client = SluiceClient.create(nameServers);
        stockClients = new RemotingClients(nameServers);
        client.consumer(GROUP, ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                .subscribe(TOPIC)
                .handle(each -> {
                    history.onConsumed(GROUP, new Stored(each.queue(), each.offset(), new String(each.body(), UTF_8)));
                    return Uni.createFrom().voidItem();
                });
        DefaultMQPushConsumer consumer = stockClients.pushConsumer("stock", TOPIC, "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            messages.forEach(each -> history.onConsumed(
                    "stock", new Stored(each.getQueueId(), each.getQueueOffset(), new String(each.getBody(), UTF_8))));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        DefaultMQProducer producer = stockClients.producer();
        senders.add(new Thread(() -> sendAsOwn(0)));
        senders.add(new Thread(() -> sendAsOwn(1)));
        senders.add(new Thread(() -> sendAsStock(producer)));
        senders.forEach(Thread::start);
    }

    /** Returns when every send has its outcome. */
    void stopSending() {
        stopping = true;
        senders.forEach(Threads::join);
    }

    @Override
    public void close() {
        stopSending();
        stockClients.close();
        client.close();
    }

    private void sendAsOwn(int queue) {
        Semaphore room = new Semaphore(MAX_IN_FLIGHT);
        for (long number = 0; !stopping; number++) {
            String body = "own" + queue + "-" + number;
            room.acquireUninterruptibly();
            client.producer()
                    .send(Message.to(TOPIC).queue(queue).body(body))
                    .eventually(() -> room.release())
                    .subscribe()
                    .with(
                            receipt -> acknowledge(own, new Stored(queue, receipt.offset(), body)),
                            failure -> history.onFailed(body, failure));
            Threads.pause(SEND_EVERY_MS);
        }
        room.acquireUninterruptibly(MAX_IN_FLIGHT);
    }

    /** A send to a named queue is not retried by the client, so each is stored at most once. */
    private void sendAsStock(DefaultMQProducer producer) {
        MessageQueue queue = new MessageQueue(TOPIC, "broker-a", 2);
        for (long number = 0; !stopping; number++) {
            String body = "stock-" + number;
            try {
                SendResult result = producer.send(RemotingClients.message(TOPIC, body), queue, 3000);
                acknowledge(stock, new Stored(2, result.getQueueOffset(), body));
            } catch (MQClientException | MQBrokerException | RemotingException | InterruptedException e) {
                history.onFailed(body, e);
            }
            Threads.pause(SEND_EVERY_MS);
        }
    }

    private void acknowledge(Pulse pulse, Stored message) {
        history.acknowledged.add(message);
        pulse.beat();
    }
}
