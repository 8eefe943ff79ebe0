package io.sluice.cluster;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.MessageExt;

/** A producer and a group of each kind, busy on one topic until {@link #assertNothingFailedOrWasLost}. */
final class Traffic implements AutoCloseable {
    private static final int IN_FLIGHT = 8;

    private final String topic;
    private final RemotingClients remoting;
    private final SluiceClient sluice;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<String> readBySluice = ConcurrentHashMap.newKeySet();
    private final DefaultMQPushConsumer remotingConsumer;
    private final List<MessageExt> readByRemoting;
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final List<Thread> senders = new ArrayList<>();
    private volatile boolean stopping;

    Traffic(TestCluster cluster, String topic) throws MQClientException {
        this.topic = topic;
        remoting = new RemotingClients(cluster.namesrvAddresses());
        sluice = SluiceClient.create(cluster.namesrvAddresses());
        remotingConsumer = remoting.pushConsumer(topic + "-remoting", topic, "*");
        remotingConsumer.setPersistConsumerOffsetInterval(200);
        readByRemoting = RemotingClients.listen(remotingConsumer);
        sluice.consumer(topic + "-sluice", ConsumerOptions.defaults().commitInterval(Duration.ofMillis(100)))
                .subscribe(topic)
                .deliveries()
                .invoke(delivery -> readBySluice.add(delivery.bodyText()))
                .call(Delivery::ack)
                .subscribe()
                .with(delivery -> {}, failures::add);
        DefaultMQProducer producer = remoting.producer();
        keepSending("remoting-", body -> sendAsync(producer, body));
        keepSending(
                "sluice-",
                body -> sluice.producer()
                        .send(Message.to(topic).key(body).body(body))
                        .subscribeAsCompletionStage());
        awaitMore();
        soon().until(() -> !readByRemoting.isEmpty() && !readBySluice.isEmpty());
    }

    void assertNothingFailedOrWasLost() {
        awaitMore();
        stopSending();
        assertThat(failures).isEmpty();
        soon().until(() -> readBySluice.containsAll(acknowledged));
        soon().until(() -> {
            // Resuming makes it take up new queues now, and not within its 20 s.
            remotingConsumer.resume();
            return Set.copyOf(RemotingClients.bodies(readByRemoting)).containsAll(acknowledged);
        });
    }

    @Override
    public void close() {
        stopSending();
        remoting.close();
        sluice.close();
    }

    /** RocketMQ's client does not retry these after a refusal, so one that comes too early shows. */
    private CompletableFuture<?> sendAsync(DefaultMQProducer producer, String body) {
        CompletableFuture<SendResult> result = new CompletableFuture<>();
        try {
            producer.send(RemotingClients.message(topic, body), new SendCallback() {
                @Override
                public void onSuccess(SendResult sent) {
                    result.complete(sent);
                }

                @Override
                public void onException(Throwable failure) {
                    result.completeExceptionally(failure);
                }
            });
        } catch (Exception e) {
            result.completeExceptionally(e);
        }
        return result;
    }

    private void keepSending(String prefix, Function<String, CompletableFuture<?>> send) {
        Thread sender = new Thread(() -> {
            for (int round = 0; !stopping; round++) {
                String bodies = prefix + round + "-";
                IntStream.range(0, IN_FLIGHT)
                        .mapToObj(i -> send.apply(bodies + i)
                                .handle((sent, failure) ->
                                        failure == null ? acknowledged.add(bodies + i) : failures.add(failure)))
                        .toList()
                        .forEach(CompletableFuture::join);
                // A steady trickle leaves the cores to the nodes.
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        });
        senders.add(sender);
        sender.start();
    }

    private void awaitMore() {
        int target = acknowledged.size() + 25 * IN_FLIGHT;
        soon().until(() -> acknowledged.size() >= target || !failures.isEmpty());
    }

    private void stopSending() {
        stopping = true;
        soon().until(() -> senders.stream().noneMatch(Thread::isAlive));
    }
}
