package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.wire.Body;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;

/** A Sluice member that does only what it is told, and keeps what its broker pushes. It gives revoked queues back. */
public final class RawMember implements AutoCloseable {
    public final RawClient client;
    public final Map<Integer, QueueGrant> held = new TreeMap<>();
    /** Each as {@code QUEUE:OFFSET}. */
    public final List<String> delivered = new ArrayList<>();

    public final List<Integer> batchesPerPush = new ArrayList<>();
    public ConfigPush steer;
    public Ended ended;

    public RawMember(TestNode node) throws IOException {
        client = new RawClient(node.brokerPort());
    }

    public static Subscribe request(String group, String id, long topicId, String tags, StartAt start) {
        return new Subscribe(1, group, id, id, false, false, topicId, Filter.parse(tags), start, 1 << 20, 0, 0);
    }

    /** Returns the refusal, if there is one. */
    public SluiceException subscribe(Subscribe request) throws IOException {
        return Call.failureIn(client.call(Call.SUBSCRIBE, request));
    }

    /** Without the retry queue. */
    public Set<Integer> queues() {
        return held.keySet().stream()
                .filter(queue -> queue != Consumption.RETRY_QUEUE)
                .collect(Collectors.toSet());
    }

    public SluiceException commit(QueueGrant grant, long offset) throws IOException {
        return Call.failureIn(client.call(
                Call.COMMIT, new Commit(1, List.of(new QueueCommit(grant.queue(), grant.token(), offset, false)))));
    }

    /** Keeps all the members listening until the check passes. */
    public static void eventually(List<RawMember> members, ThrowingRunnable check) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(45))
                .untilAsserted(() -> {
                    for (RawMember member : members) {
                        member.listen();
                    }
                    check.run();
                });
    }

    public void listen() throws IOException {
        client.call(Call.PING, Body.EMPTY);
        while (client.hasPushes()) {
            take(client.read());
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    private void take(Frame push) throws IOException {
        switch (Call.of(push)) {
            case CONFIG -> steer = Call.read(push, ConfigPush::read);
            case ENDED -> {
                ended = Call.read(push, Ended.class);
                held.clear();
            }
            case GRANT -> {
                assertThat(steer).as("the terms, before the first grant").isNotNull();
                QueueGrant grant = Call.read(push, QueueGrant.class);
                held.put(grant.queue(), grant);
            }
            case REVOKE -> {
                QueueGrant grant = held.remove(Call.read(push, Revoke.class).queue());
                client.call(
                        Call.COMMIT,
                        new Commit(1, List.of(new QueueCommit(grant.queue(), grant.token(), grant.offset(), true))));
            }
            default -> {
                Deliver deliver = Call.read(push, Deliver::read);
                deliver.items().forEach(item -> delivered.add(deliver.queue() + ":" + item.firstOffset()));
                batchesPerPush.add(deliver.items().size());
            }
        }
    }
}
