package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.faults.History.Stored;
import io.sluice.faults.Workload.Pulse;
import io.sluice.testing.GrpcSdk;
import io.sluice.thread.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.java.impl.producer.SendReceiptImpl;
import org.apache.rocketmq.client.java.message.MessageViewImpl;

/**
 * RocketMQ's gRPC SDK: a producer at each node, a simple consumer, and a push consumer in a FIFO group. Each knows one
 * node only, which serves it as the master or passes its calls on. Each consumer is alone in its group, so that no
 * other member hides a stall.
 */
final class GrpcWorkload implements AutoCloseable {
    /** It has one queue, since a receipt does not say which a message went to. */
    private static final String TOPIC = "parcels";

    private static final String SIMPLE = "grpc-simple";
    private static final String PUSH = "grpc-push";
    private static final Duration LEASE = Duration.ofSeconds(2);
    private static final long SEND_EVERY_MS = 100;

    private final History history = new History();
    private final Site site;
    private final List<GrpcSdk> sdks = new ArrayList<>();
    private final Map<String, Pulse> pulses = new ConcurrentSkipListMap<>();
    /** Each message once, in the order in which the FIFO group first had it. */
    private final Set<Stored> pushed = Collections.synchronizedSet(new LinkedHashSet<>());

    private final List<Thread> senders = new ArrayList<>();
    private final Thread receiver;
    private volatile boolean sending = true;
    private volatile boolean receiving = true;

    GrpcWorkload(Site site) throws ClientException {
        this.site = site;
        List.of(SIMPLE, PUSH).forEach(group -> pulses.put(group, new Pulse()));
        site.http(0).post("topics", "{'name':'" + TOPIC + "','queues':1}").expect(201);
        site.http(0).post("groups", "{'name':'" + SIMPLE + "','retries':1000}").expect(201);
        site.http(0)
                .post("groups", "{'name':'" + PUSH + "','retries':1000,'fifo':true}")
                .expect(201);
        for (int node : Site.ALL) {
            sdks.add(new GrpcSdk(ClientConfiguration.newBuilder()
                    .setEndpoints(site.nameServer(node).toString())
                    .enableSsl(false)
                    .build()));
            Producer producer = sdks.get(node).producer(TOPIC);
            String sender = "grpc" + node;
            pulses.put(sender, new Pulse());
            senders.add(new Thread(() -> send(producer, sender)));
        }
        SimpleConsumer consumer = sdks.get(0).simple(SIMPLE, TOPIC);
        receiver = new Thread(() -> receive(consumer));
        sdks.get(1).push(PUSH, TOPIC, message -> {
            pushed.add(consume(PUSH, message));
            return ConsumeResult.SUCCESS;
        });
        receiver.start();
        senders.forEach(Thread::start);
    }

    /** Waits until every client has got a little further than it is now. */
    void awaitProgress() {
        Map<String, Long> wanted = new TreeMap<>();
        pulses.forEach((client, pulse) -> wanted.put(client, pulse.count() + 2));
        await().atMost(Site.PATIENCE)
                .untilAsserted(() -> assertThat(wanted.keySet())
                        .as("gRPC clients that have stalled")
                        .noneMatch(client -> pulses.get(client).count() < wanted.get(client)));
    }

    /** By client, since the last call. */
    Map<String, Long> takeLongestGapsMs() {
        Map<String, Long> gapsMs = new TreeMap<>();
        pulses.forEach((client, pulse) -> gapsMs.put(client, pulse.takeLongestGapMs()));
        return gapsMs;
    }

    /** Returns when every send has its outcome. */
    void stopSending() {
        sending = false;
        senders.forEach(Threads::join);
    }

    /** Once nothing more is sent. */
    void check() {
        List<Stored> log = site.stored(TOPIC, 0);
        history.check(log);
        for (String group : List.of(SIMPLE, PUSH)) {
            await().atMost(Site.PATIENCE)
                    .untilAsserted(() -> assertThat(log.stream()
                                    .filter(each -> !history.consumed.get(group).contains(each)))
                            .as("never given to %s", group)
                            .isEmpty());
        }
        assertThat(bySender(List.copyOf(pushed)))
                .as("the order of each message group")
                .isEqualTo(bySender(log));
        System.out.printf(
                "gRPC: %s sends acknowledged, %s refused, %s in doubt%n",
                history.acknowledged.size(), history.refused.size(), history.inDoubt.size());
    }

    @Override
    public void close() {
        stopSending();
        receiving = false;
        Threads.join(receiver);
        sdks.forEach(GrpcSdk::close);
    }

    /** The sender's name is its message group. */
    private void send(Producer producer, String sender) {
        for (long number = 0; sending; number++) {
            String body = sender + "-" + number;
            try {
                SendReceiptImpl receipt = (SendReceiptImpl) producer.send(
                        GrpcSdk.draft(TOPIC, body).setMessageGroup(sender).build());
                history.acknowledged.add(new Stored(0, receipt.getOffset(), body));
                pulses.get(sender).beat();
            } catch (ClientException | RuntimeException e) {
                history.onFailed(body, e);
            }
            Threads.pause(SEND_EVERY_MS);
        }
    }

    private void receive(SimpleConsumer consumer) {
        while (receiving) {
            try {
                for (MessageView message : consumer.receive(32, LEASE)) {
                    consume(SIMPLE, message);
                    consumer.ackAsync(message);
                }
            } catch (ClientException | RuntimeException nodeIsDown) {
                Threads.pause(50);
            }
        }
    }

    private Stored consume(String group, MessageView view) {
        Stored message = new Stored(0, ((MessageViewImpl) view).getOffset(), GrpcSdk.text(view));
        history.onConsumed(group, message);
        pulses.get(group).beat();
        return message;
    }

    private static Map<String, List<Stored>> bySender(List<Stored> messages) {
        return messages.stream()
                .collect(Collectors.groupingBy(each -> each.body().split("-")[0]));
    }
}
