package cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;

/**
 * Producers and consumers of each kind, with their default settings, on a topic with one queue on each broker. One
 * producer names each queue in turn and puts its broker in the body. Consumers' pauses are measured on those messages,
 * for each broker apart, so that the other brokers do not hide one that stalls.
 */
final class EveryClient implements AutoCloseable {
    static final Duration SEND_EVERY = Duration.ofMillis(40);

    private static final ClientServiceProvider SDK = ClientServiceProvider.loadService();
    private static final byte[] BODY = "order".getBytes(UTF_8);

    /** The SDK has no default for these two. */
    private static final Duration LONG_POLL = Duration.ofSeconds(5);

    private static final Duration LEASE = Duration.ofSeconds(10);

    /** A synchronous one returns once it has its outcome. */
    private interface Send {
        CompletionStage<?> send(int number) throws Exception;
    }

    final Map<String, Tally> producers = new LinkedHashMap<>();
    final Map<String, Tally> consumers = new LinkedHashMap<>();

    private final String topic;
    private final List<AutoCloseable> clients = new ArrayList<>();
    private final List<Thread> senders = new ArrayList<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile boolean sending = true;
    private volatile boolean receiving = true;

    EveryClient(String nameServers, String topic) throws MQClientException, ClientException {
        this.topic = topic;
        startSluice(nameServers);
        startRemoting(nameServers);
        startGrpc(nameServers);
        senders.forEach(Thread::start);
    }

    boolean allWork() {
        return producers.values().stream().allMatch(tally -> tally.streams() > 0)
                && consumers.values().stream().allMatch(tally -> tally.streams() == Site.BROKERS.size());
    }

    List<Tally> tallies() {
        List<Tally> all = new ArrayList<>(producers.values());
        all.addAll(consumers.values());
        return all;
    }

    /** Returns when every send has its outcome. */
    void stopSending() throws Exception {
        sending = false;
        Wait.until("the last sends", () -> senders.stream().noneMatch(Thread::isAlive) && inFlight.get() == 0);
    }

    /** The gRPC consumers take many seconds to close, which the next case need not wait for. */
    @Override
    public void close() {
        sending = false;
        receiving = false;
        for (AutoCloseable client : clients) {
            new Thread(() -> {
                        try {
                            client.close();
                        } catch (Exception e) {
                            Report.progress("a client did not close: " + e);
                        }
                    })
                    .start();
        }
    }

    private void startSluice(String nameServers) {
        SluiceClient client = keep(SluiceClient.create(nameServers));
        Tally tally = consumer("Sluice's client");
        client.consumer(topic + "-sluice", ConsumerOptions.defaults())
                .subscribe(topic)
                .handle(each -> {
                    count(tally, each.bodyText());
                    return Uni.createFrom().voidItem();
                });
        repeat(
                "Sluice's client",
                number -> client.producer().send(Message.to(topic).body(BODY)).subscribeAsCompletionStage());
        repeat("Sluice's client, to a named queue", Site.BROKERS.size(), number -> {
            int queue = number % Site.BROKERS.size();
            return client.producer()
                    .send(Message.to(topic).queue(queue).body(Site.BROKERS.get(queue)))
                    .subscribeAsCompletionStage();
        });
    }

    private void startRemoting(String nameServers) throws MQClientException {
        // A client with no name server address asks a public address server for one.
        System.setProperty("rocketmq.namesrv.addr", nameServers);
        Tally tally = consumer("RocketMQ's push consumer");
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(topic + "-remoting");
        consumer.setNamesrvAddr(nameServers);
        consumer.setInstanceName(UUID.randomUUID().toString());
        consumer.subscribe(topic, "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            messages.forEach(each -> count(tally, new String(each.getBody(), UTF_8)));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
        clients.add(consumer::shutdown);

        DefaultMQProducer producer = new DefaultMQProducer("cluster-bench");
        producer.setNamesrvAddr(nameServers);
        producer.setInstanceName(UUID.randomUUID().toString());
        producer.start();
        clients.add(producer::shutdown);
        repeat(
                "RocketMQ's, synchronous",
                number -> CompletableFuture.completedFuture(producer.send(remotingMessage())));
        repeat("RocketMQ's, asynchronous", number -> sendAsynchronously(producer));
        repeat(
                "RocketMQ's, by selector",
                number -> CompletableFuture.completedFuture(producer.send(
                        remotingMessage(), (queues, message, key) -> queues.get(number % queues.size()), number)));
    }

    private void startGrpc(String endpoints) throws ClientException {
        ClientConfiguration configuration =
                ClientConfiguration.newBuilder().setEndpoints(endpoints).build();
        Map<String, FilterExpression> subscription = Map.of(topic, FilterExpression.SUB_ALL);
        Tally pushed = consumer("gRPC push consumer");
        keep(SDK.newPushConsumerBuilder()
                .setClientConfiguration(configuration)
                .setConsumerGroup(topic + "-push")
                .setSubscriptionExpressions(subscription)
                .setMessageListener(message -> {
                    count(pushed, UTF_8.decode(message.getBody()).toString());
                    return ConsumeResult.SUCCESS;
                })
                .build());

        Tally received = consumer("gRPC simple consumer");
        SimpleConsumer simple = keep(SDK.newSimpleConsumerBuilder()
                .setClientConfiguration(configuration)
                .setConsumerGroup(topic + "-simple")
                .setSubscriptionExpressions(subscription)
                .setAwaitDuration(LONG_POLL)
                .build());
        new Thread(() -> receive(simple, received)).start();

        Producer producer = keep(SDK.newProducerBuilder()
                .setClientConfiguration(configuration)
                .setTopics(topic)
                .build());
        repeat(
                "gRPC",
                number -> producer.sendAsync(
                        SDK.newMessageBuilder().setTopic(topic).setBody(BODY).build()));
    }

    private void receive(SimpleConsumer consumer, Tally tally) {
        while (receiving) {
            try {
                for (MessageView message : consumer.receive(32, LEASE)) {
                    count(tally, UTF_8.decode(message.getBody()).toString());
                    consumer.ackAsync(message);
                }
            } catch (ClientException | RuntimeException nodeIsDown) {
                LockSupport.parkNanos(SEND_EVERY.toNanos());
            }
        }
    }

    private CompletionStage<SendResult> sendAsynchronously(DefaultMQProducer producer) throws Exception {
        CompletableFuture<SendResult> outcome = new CompletableFuture<>();
        producer.send(remotingMessage(), new SendCallback() {
            @Override
            public void onSuccess(SendResult result) {
                outcome.complete(result);
            }

            @Override
            public void onException(Throwable failure) {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    private org.apache.rocketmq.common.message.Message remotingMessage() {
        return new org.apache.rocketmq.common.message.Message(topic, BODY);
    }

    private void repeat(String name, Send send) {
        repeat(name, 1, send);
    }

    /** Its sends take turns among that many streams, whose pauses are measured apart. */
    private void repeat(String name, int streams, Send send) {
        Tally tally = new Tally();
        producers.put(name, tally);
        senders.add(new Thread(() -> {
            for (int number = 0; sending; number++) {
                String stream = Integer.toString(number % streams);
                inFlight.incrementAndGet();
                attempt(send, number).whenComplete((result, failure) -> {
                    if (failure == null) {
                        tally.onSuccess(stream);
                    } else {
                        tally.onFailure();
                    }
                    inFlight.decrementAndGet();
                });
                LockSupport.parkNanos(SEND_EVERY.toNanos());
            }
        }));
    }

    private static CompletionStage<?> attempt(Send send, int number) {
        try {
            return send.send(number);
        } catch (Exception e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Tally consumer(String name) {
        return consumers.computeIfAbsent(name, first -> new Tally());
    }

    private static void count(Tally tally, String body) {
        if (Site.BROKERS.contains(body)) {
            tally.onSuccess(body);
        }
    }

    private <C extends AutoCloseable> C keep(C client) {
        clients.add(client);
        return client;
    }
}
