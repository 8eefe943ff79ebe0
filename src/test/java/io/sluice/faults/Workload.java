package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.faults.History.Stored;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.remoting.exception.RemotingException;

/** Sluice's, remoting and HTTP clients, which go on through every fault and tell the {@link History}. */
final class Workload implements AutoCloseable {
    static final String TOPIC = "orders";
    static final String GROUP = "own";

    /** On each broker. */
    static final int QUEUES = 2;

    /** Well within {@link Site}'s {@code handoverGrace}, as the default of 30 s is within the default grace. */
    static final int ROUTE_REFRESH_MS = 1000;

    private static final String OWN = "own";
    private static final List<String> ONE_AT_A_TIME = List.of("sync", "async", "selector", "http");
    private static final int MAX_IN_FLIGHT = 50;
    private static final int SEND_WITHIN_MS = 3000;
    private static final long SEND_EVERY_MS = 60;

    private interface Send {
        Stored send(String body, long number)
                throws MQClientException, MQBrokerException, RemotingException, IOException, InterruptedException,
                        ExecutionException, TimeoutException;
    }

    private final Site site;
    private final History history;
    private final Continuity continuity;
    private final SluiceClient client;
    private final RemotingClients remoting;
    private final DefaultMQProducer producer = new DefaultMQProducer("shop");
    private final List<Thread> senders = new ArrayList<>();
    private volatile boolean stopping;

    /** Belongs to the HTTP sender's thread. */
    private int httpNode;

    Workload(Site site, History history, Continuity continuity) throws MQClientException {
        this.site = site;
        this.history = history;
        this.continuity = continuity;
        site.createTopic(TOPIC, QUEUES);
        client = SluiceClient.create(site.nameServers());
        remoting = new RemotingClients(site.nameServers());
        startConsumers();
        startProducer();

        Site.ALL.forEach(broker -> senders.add(new Thread(() -> sendAsOwn(broker))));
        repeat("sync", (body, number) -> stored(producer.send(RemotingClients.message(TOPIC, body)), body));
        repeat("async", (body, number) -> sendAsynchronously(body));
        repeat("selector", this::sendBySelector);
        repeat("http", (body, number) -> sendOverHttp(body));
        senders.forEach(Thread::start);
    }

    /** True once every broker has acknowledged that many more sends of Sluice's client, and of each other kind. */
    BooleanSupplier progress(int ownSends, int otherSends) {
        List<BooleanSupplier> conditions = new ArrayList<>();
        for (String broker : Site.BROKERS) {
            conditions.add(progress(OWN, broker, ownSends));
            ONE_AT_A_TIME.forEach(sender -> conditions.add(progress(sender, broker, otherSends)));
        }
        return () -> conditions.stream().allMatch(BooleanSupplier::getAsBoolean);
    }

    /** Returns when every send has its outcome. */
    void stopSending() {
        stopping = true;
        senders.forEach(Threads::join);
    }

    @Override
    public void close() {
        stopSending();
        producer.shutdown();
        remoting.close();
        client.close();
    }

    private BooleanSupplier progress(String sender, String broker, int sends) {
        long wanted = continuity.sentCount(sender, broker) + sends;
        return () -> continuity.sentCount(sender, broker) >= wanted;
    }

    private void startConsumers() throws MQClientException {
        client.consumer(GROUP, ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                .subscribe(TOPIC)
                .handle(each -> {
                    consume(GROUP, new Stored(each.broker(), each.queue(), each.offset(), each.bodyText()));
                    return Uni.createFrom().voidItem();
                });
        DefaultMQPushConsumer consumer = remoting.pushConsumer("remoting", TOPIC, "*");
        consumer.setPollNameServerInterval(ROUTE_REFRESH_MS);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            messages.forEach(each -> consume(
                    "remoting",
                    new Stored(
                            each.getBrokerName(),
                            each.getQueueId(),
                            each.getQueueOffset(),
                            new String(each.getBody(), UTF_8))));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        consumer.start();
    }

    /** It tries each send once, so that no failure is hidden and each message is stored at most once. */
    private void startProducer() throws MQClientException {
        producer.setNamesrvAddr(site.nameServers());
        producer.setInstanceName(UUID.randomUUID().toString());
        producer.setPollNameServerInterval(ROUTE_REFRESH_MS);
        producer.setSendMsgTimeout(SEND_WITHIN_MS);
        producer.setRetryTimesWhenSendFailed(0);
        producer.setRetryTimesWhenSendAsyncFailed(0);
        producer.start();
    }

    private void sendAsOwn(int broker) {
        int queue = broker % QUEUES;
        Semaphore room = new Semaphore(MAX_IN_FLIGHT);
        for (long number = 0; !stopping; number++) {
            String body = OWN + broker + "-" + number;
            room.acquireUninterruptibly();
            long sentAtMs = MonotonicClock.nowMs();
            client.producer()
                    .send(Message.to(TOPIC).queue(broker * QUEUES + queue).body(body))
                    .eventually(() -> room.release())
                    .subscribe()
                    .with(
                            receipt -> acknowledge(
                                    OWN, new Stored(Site.BROKERS.get(broker), queue, receipt.offset(), body)),
                            failure -> fail(body, sentAtMs, failure));
            Threads.pause(SEND_EVERY_MS);
        }
        room.acquireUninterruptibly(MAX_IN_FLIGHT);
    }

    private void repeat(String sender, Send send) {
        senders.add(new Thread(() -> {
            for (long number = 0; !stopping; number++) {
                String body = sender + "-" + number;
                long sentAtMs = MonotonicClock.nowMs();
                try {
                    acknowledge(sender, send.send(body, number));
                } catch (ExecutionException e) {
                    fail(body, sentAtMs, e.getCause());
                } catch (MQClientException
                        | MQBrokerException
                        | RemotingException
                        | IOException
                        | InterruptedException
                        | TimeoutException
                        | RuntimeException e) {
                    fail(body, sentAtMs, e);
                }
                Threads.pause(SEND_EVERY_MS);
            }
        }));
    }

    /** It waits for the callback, since the client keeps no order among sends that are in flight together. */
    private Stored sendAsynchronously(String body)
            throws MQClientException, RemotingException, InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<SendResult> outcome = new CompletableFuture<>();
        producer.send(RemotingClients.message(TOPIC, body), new SendCallback() {
            @Override
            public void onSuccess(SendResult result) {
                outcome.complete(result);
            }

            @Override
            public void onException(Throwable failure) {
                outcome.completeExceptionally(failure);
            }
        });
        return stored(outcome.get(Site.PATIENCE.toSeconds(), TimeUnit.SECONDS), body);
    }

    private Stored sendBySelector(String body, long number)
            throws MQClientException, MQBrokerException, RemotingException, InterruptedException {
        SendResult result = producer.send(
                RemotingClients.message(TOPIC, body),
                (queues, message, key) -> queues.get((int) (number % queues.size())),
                number);
        return stored(result, body);
    }

    /** It keeps to one node until that fails it. Only a send whose connection was refused is tried again. */
    private Stored sendOverHttp(String body)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        for (int tried = 1; ; tried++) {
            int node = httpNode;
            httpNode = (node + 1) % Site.ALL.size();
            try {
                Http.Answer answer = site.http(node)
                        .callAsync("POST", "topics/" + TOPIC + "/messages", "{'body':'" + body + "'}")
                        .get(SEND_WITHIN_MS, TimeUnit.MILLISECONDS);
                if (answer.status() != 200) {
                    throw new IOException(answer.response().body());
                }
                httpNode = node;
                JsonNode receipt = answer.json();
                return new Stored(
                        receipt.get("broker").asText(),
                        receipt.get("queue").asInt(),
                        receipt.get("offset").asLong(),
                        body);
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof ConnectException) || tried == Site.ALL.size()) {
                    throw e;
                }
            }
        }
    }

    private static Stored stored(SendResult result, String body) {
        return new Stored(
                result.getMessageQueue().getBrokerName(),
                result.getMessageQueue().getQueueId(),
                result.getQueueOffset(),
                body);
    }

    private void acknowledge(String sender, Stored message) {
        history.acknowledged.add(message);
        continuity.onSent(sender, message.broker());
    }

    private void fail(String body, long sentAtMs, Throwable failure) {
        history.onFailed(body, failure);
        continuity.onFailed(body, sentAtMs, failure);
    }

    private void consume(String group, Stored message) {
        history.onConsumed(group, message);
        continuity.onConsumed(group, message.broker());
    }
}
