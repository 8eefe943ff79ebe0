package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.StartAt;
import io.sluice.node.internal.Machine;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.testing.TestNode;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.call.Subscribe;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A node with the topic {@code orders}, of two queues, for tests of the group {@code billing}. */
abstract class OnOneNode {
    static final String GROUP = "groups/billing";
    static final String SUBSCRIPTION = GROUP + "/subscriptions/orders";

    final List<RawMember> members = new ArrayList<>();
    final List<RawConsumer> consumers = new ArrayList<>();
    final AtomicLong skippedMs = new AtomicLong();
    TestNode node;
    long topicId;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(
                directory,
                Machine.local().disk(),
                new BrokerClock.Source(
                        () -> System.currentTimeMillis() + skippedMs.get(),
                        () -> MonotonicClock.nowMs() + skippedMs.get()));
        topicId = http().post("topics", "{'name': 'orders', 'queues': 2}")
                .expect(201)
                .json()
                .get("id")
                .asLong();
    }

    @AfterEach
    void stop() throws IOException {
        leaveAll();
        for (RawConsumer consumer : consumers) {
            consumer.close();
        }
        node.close();
    }

    /** Moves both of the broker's clocks on, as if that time had passed. */
    void advanceClock(Duration by) {
        skippedMs.addAndGet(by.toMillis());
    }

    Http http() {
        return Http.to(node);
    }

    void patch(String path, String json) {
        http().call("PATCH", path, json).expect(200);
    }

    void send(int queue, String... tags) throws IOException {
        try (RawClient producer = new RawClient(node.brokerPort())) {
            producer.sendTagged("orders", queue, tags);
        }
    }

    RawMember connect() throws IOException {
        RawMember member = new RawMember(node);
        members.add(member);
        return member;
    }

    Subscribe request(String id) {
        return RawMember.request("billing", id, topicId, "*", StartAt.EARLIEST);
    }

    RawMember join(String id) throws IOException {
        return join(request(id));
    }

    RawMember join(Subscribe request) throws IOException {
        RawMember member = connect();
        assertThat(member.subscribe(request)).isNull();
        return member;
    }

    /** Joins, and waits for both queues. */
    RawMember joinAlone(String id) throws IOException {
        RawMember member = join(id);
        eventually(() -> assertThat(member.queues()).hasSize(2));
        return member;
    }

    void leave(RawMember member) throws IOException {
        members.remove(member);
        member.close();
    }

    void leaveAll() throws IOException {
        for (RawMember member : List.copyOf(members)) {
            leave(member);
        }
    }

    void eventually(ThrowingRunnable check) {
        RawMember.eventually(members, check);
    }

    RawConsumer stock(String id) throws IOException {
        RawConsumer consumer = new RawConsumer(node, "billing", id);
        consumers.add(consumer);
        return consumer;
    }

    /** The value of the metric of skipped messages; 0 if there is none. */
    long skipped() {
        return http().get("/metrics")
                .response()
                .body()
                .lines()
                .filter(line -> line.startsWith(
                        "sluice_group_skipped_messages{broker=\"broker-a\",group=\"billing\",topic=\"orders\"}"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    JsonNode lag() {
        return http().get(GROUP + "/lag").expect(200).json();
    }

    /** One field of every queue's lag. */
    List<String> lag(String field) {
        return lag().get("queues").findValuesAsText(field);
    }

    List<String> alerts() {
        return http().get("alerts").expect(200).json().findValuesAsText("kind");
    }

    List<String> standings() {
        return http().get(GROUP + "/members").expect(200).json().findValuesAsText("standing");
    }
}
