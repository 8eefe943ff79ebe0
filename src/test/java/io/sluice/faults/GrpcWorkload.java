package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.faults.History.Stored;
import io.sluice.testing.GrpcSdk;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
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
 * RocketMQ's gRPC SDK: producers, simple consumers, and push consumers in FIFO groups. One of each kind knows every
 * node, and is held to {@link Continuity}. The others know one node only, and must resume once it is back. Each
 * consumer is alone in its group, so that no other member hides a stall.
 */
final class GrpcWorkload implements AutoCloseable {
    /** It has one queue on each broker. */
    private static final String TOPIC = "parcels";

    /** The SDK is not told a message's broker. It follows from the message group, which {@link #check} verifies. */
    private static final String SOME_BROKER = "";

    private static final String ROAMING = "grpc";
    private static final String SIMPLE = "grpc-simple";
    private static final String PUSH = "grpc-push";
    private static final String PINNED = "-pinned";

    /** For each producer. They are enough to reach every broker. */
    private static final int MESSAGE_GROUPS = 4;

    private static final Duration LEASE = Duration.ofSeconds(2);
    private static final long SEND_EVERY_MS = 60;
    private static final long PINNED_SEND_EVERY_MS = 200;

    private final History history = new History();
    private final Site site;
    private final Continuity continuity;
    private final List<GrpcSdk> sdks = new ArrayList<>();
    private final Map<String, Pulse> pulses = new ConcurrentSkipListMap<>();

    /** By FIFO group: each message once, in the order in which the group first had it. */
    private final Map<String, Set<Stored>> pushed = new ConcurrentHashMap<>();

    private final List<Thread> senders = new ArrayList<>();
    private final List<Thread> receivers = new ArrayList<>();
    private volatile boolean sending = true;
    private volatile boolean receiving = true;

    GrpcWorkload(Site site, Continuity continuity) throws ClientException {
        this.site = site;
        this.continuity = continuity;
        site.createTopic(TOPIC, 1);
        for (int node : Site.ALL) {
            addProducer(connect(site.nameServer(node).toString()), ROAMING + node, PINNED_SEND_EVERY_MS);
        }
        addSimpleConsumer(sdks.get(0), SIMPLE + PINNED);
        addPushConsumer(sdks.get(1), PUSH + PINNED);

        GrpcSdk roaming = connect(site.nameServers());
        addProducer(roaming, ROAMING, SEND_EVERY_MS);
        addSimpleConsumer(roaming, SIMPLE);
        addPushConsumer(roaming, PUSH);
        receivers.forEach(Thread::start);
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

    /** Returns when every send has its outcome. */
    void stopSending() {
        sending = false;
        senders.forEach(Threads::join);
    }

    /** Once nothing more is sent. */
    void check() {
        List<Stored> placed = site.stored(TOPIC, 1);
        bySender(placed)
                .forEach((sender, messages) -> assertThat(
                                messages.stream().map(Stored::broker).distinct())
                        .as("the brokers of the message group %s", sender)
                        .hasSize(1));
        assertThat(placed.stream()
                        .filter(each -> isRoaming(each.body()))
                        .map(Stored::broker)
                        .distinct())
                .containsExactlyElementsOf(Site.BROKERS);

        List<Stored> log = placed.stream()
                .map(each -> new Stored(SOME_BROKER, 0, each.offset(), each.body()))
                .toList();
        history.check(log);
        for (String group : List.of(SIMPLE, PUSH, SIMPLE + PINNED, PUSH + PINNED)) {
            await().atMost(Site.PATIENCE)
                    .untilAsserted(() -> assertThat(log.stream()
                                    .filter(each -> !history.consumed.get(group).contains(each)))
                            .as("never given to %s", group)
                            .isEmpty());
        }
        pushed.forEach((group, messages) -> assertThat(bySender(List.copyOf(messages)))
                .as("the order of each message group in %s", group)
                .isEqualTo(bySender(log)));
        System.out.printf(
                "gRPC: %s sends acknowledged, %s refused, %s in doubt%n",
                history.acknowledged.size(), history.refused.size(), history.inDoubt.size());
    }

    @Override
    public void close() {
        stopSending();
        receiving = false;
        receivers.forEach(Threads::join);
        sdks.forEach(GrpcSdk::close);
    }

    private GrpcSdk connect(String endpoints) {
        GrpcSdk sdk = new GrpcSdk(ClientConfiguration.newBuilder()
                .setEndpoints(endpoints)
                .enableSsl(false)
                .build());
        sdks.add(sdk);
        return sdk;
    }

    private void addProducer(GrpcSdk sdk, String name, long everyMs) throws ClientException {
        Producer producer = sdk.producer(TOPIC);
        pulses.put(name, new Pulse());
        senders.add(new Thread(() -> {
            for (long number = 0; sending; number++) {
                send(producer, name, name + "." + number % MESSAGE_GROUPS + "-" + number);
                Threads.pause(everyMs);
            }
        }));
    }

    private void addSimpleConsumer(GrpcSdk sdk, String group) throws ClientException {
        addGroup(group, false);
        SimpleConsumer consumer = sdk.simple(group, TOPIC);
        receivers.add(new Thread(() -> receive(consumer, group)));
    }

    private void addPushConsumer(GrpcSdk sdk, String group) throws ClientException {
        addGroup(group, true);
        pushed.put(group, Collections.synchronizedSet(new LinkedHashSet<>()));
        sdk.push(group, TOPIC, message -> {
            pushed.get(group).add(consume(group, message));
            return ConsumeResult.SUCCESS;
        });
    }

    private void addGroup(String group, boolean fifo) {
        pulses.put(group, new Pulse());
        site.http(0)
                .post("groups", "{'name':'%s','retries':1000,'fifo':%s}".formatted(group, fifo))
                .expect(201);
    }

    private void send(Producer producer, String name, String body) {
        long sentAtMs = MonotonicClock.nowMs();
        try {
            SendReceiptImpl receipt = (SendReceiptImpl) producer.send(GrpcSdk.draft(TOPIC, body)
                    .setMessageGroup(messageGroup(body))
                    .build());
            history.acknowledged.add(new Stored(SOME_BROKER, 0, receipt.getOffset(), body));
            pulses.get(name).beat();
            if (isRoaming(body)) {
                continuity.onSent(name, messageGroup(body));
            }
        } catch (ClientException | RuntimeException e) {
            history.onFailed(body, e);
            if (isRoaming(body)) {
                continuity.onFailed(body, sentAtMs, e);
            }
        }
    }

    private void receive(SimpleConsumer consumer, String group) {
        while (receiving) {
            try {
                for (MessageView message : consumer.receive(32, LEASE)) {
                    consume(group, message);
                    consumer.ackAsync(message);
                }
            } catch (ClientException | RuntimeException nodeIsDown) {
                Threads.pause(50);
            }
        }
    }

    private Stored consume(String group, MessageView view) {
        Stored message = new Stored(SOME_BROKER, 0, ((MessageViewImpl) view).getOffset(), GrpcSdk.text(view));
        history.onConsumed(group, message);
        pulses.get(group).beat();
        if (!group.endsWith(PINNED) && isRoaming(message.body())) {
            continuity.onConsumed(group, messageGroup(message.body()));
        }
        return message;
    }

    private static boolean isRoaming(String body) {
        return body.startsWith(ROAMING + ".");
    }

    private static String messageGroup(String body) {
        return body.split("-")[0];
    }

    private static Map<String, List<Stored>> bySender(List<Stored> messages) {
        return messages.stream().collect(Collectors.groupingBy(each -> messageGroup(each.body())));
    }
}
