package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.thread.Threads;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;

/**
 * A shared group with a member of each kind, on the {@link Workload}'s topic. The one over HTTP hears what becomes of
 * its acknowledgements, lets some leases lapse, and holds one through each fault.
 */
final class LeaseWorkload implements AutoCloseable {
    private static final String GROUP = "shared";
    private static final String PATH = "groups/" + GROUP + "/subscriptions/" + Workload.TOPIC;
    private static final int LAPSES_ONE_IN = 20;
    private static final long ANSWER_WITHIN_S = 5;
    private static final long HELD_AT_FIRST_MS = 5000;

    private final LeaseHistory history = new LeaseHistory();
    private final Site site;
    private final Continuity continuity;
    private final SluiceClient client;
    private final RemotingClients stockClients;
    private final Thread overHttp = new Thread(this::consumeOverHttp);
    private volatile boolean stopping;

    LeaseWorkload(Site site, Continuity continuity) throws MQClientException, ReflectiveOperationException {
        this.site = site;
        this.continuity = continuity;
        site.http(0)
                .post("groups", "{'name':'" + GROUP + "','mode':'shared','retries':1000}")
                .expect(201);
        client = SluiceClient.create(site.nameServers());
        client.consumer(GROUP, ConsumerOptions.defaults().shared(Duration.ofSeconds(3)))
                .subscribe(Workload.TOPIC)
                .handle(each -> {
                    onHandled(new LeaseHistory.Lent(
                            each.broker(), each.queue(), each.offset(), each.attempt(), each.bodyText()));
                    return Uni.createFrom().voidItem();
                });
        stockClients = new RemotingClients(site.nameServers());
        DefaultMQPushConsumer consumer = stockClients.pushConsumer(GROUP, Workload.TOPIC, "*");
        consumer.setPollNameServerInterval(Workload.ROUTE_REFRESH_MS);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            messages.forEach(each -> onHandled(new LeaseHistory.Lent(
                    each.getBrokerName(),
                    each.getQueueId(),
                    each.getQueueOffset(),
                    each.getReconsumeTimes() + 1,
                    new String(each.getBody(), UTF_8))));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        if (RemotingClients.leaveQueuesToBroker(consumer)) {
            consumer.start();
        }
        overHttp.start();
    }

    /** Takes a long lease before a fault. Run the result after it: the receipt must still count. */
    Runnable hold() {
        // The lease is short at first, or one whose answer was lost would keep its message from the final check.
        List<JsonNode> held = await("a message to hold")
                .atMost(Site.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .ignoreException(CompletionException.class)
                .until(
                        () -> receive(0, 1, HELD_AT_FIRST_MS),
                        items -> !items.isEmpty() && settlePatiently("/extend", items, ",'ackTimeoutMs':3600000"));
        return () -> {
            history.onAcknowledging(lent(held.get(0)));
            assertThat(settlePatiently("/ack", held, ""))
                    .as("a lease that was held through the fault")
                    .isTrue();
            history.onConfirmed(lent(held.get(0)));
        };
    }

    /** Once nothing more is sent. */
    void check(List<History.Stored> log) {
        await().atMost(Site.PATIENCE).untilAsserted(() -> {
            JsonNode lag = site.http(0).get("groups/" + GROUP + "/lag").json();
            assertThat(lag.path("lag").asLong(-1)
                            + lag.path("retries").size()
                            + lag.path("unreachable").size())
                    .as("%s", lag)
                    .isZero();
        });
        history.check(log);
    }

    @Override
    public void close() {
        stopping = true;
        Threads.join(overHttp);
        stockClients.close();
        client.close();
    }

    private void onHandled(LeaseHistory.Lent lent) {
        history.onHandled(lent);
        continuity.onConsumed(GROUP, lent.broker());
    }

    private void consumeOverHttp() {
        Random random = new Random(1);
        while (!stopping) {
            try {
                List<JsonNode> items = receive(random.nextInt(Site.ALL.size()), 20, 2000);
                acknowledge(
                        random.nextInt(Site.ALL.size()),
                        items.stream()
                                .filter(item -> random.nextInt(LAPSES_ONE_IN) > 0)
                                .toList());
            } catch (CompletionException nodeIsDown) {
                Threads.pause(50);
            }
        }
    }

    private List<JsonNode> receive(int node, int limit, long leaseMs) {
        List<JsonNode> items = new ArrayList<>();
        post(node, "/receive", "{'limit':%s,'waitMs':500,'ackTimeoutMs':%s}".formatted(limit, leaseMs))
                .path("items")
                .forEach(items::add);
        items.forEach(item -> history.onLeased(
                lent(item), Instant.parse(item.get("expiresAt").asText()).toEpochMilli()));
        return items;
    }

    /** For when no fault is under way. Returns whether they were still out. */
    private boolean settlePatiently(String action, List<JsonNode> items, String more) {
        return site.http(0)
                        .post(PATH + action, "{" + receipts(items) + more + "}")
                        .expect(200)
                        .json()
                        .path("settled")
                        .asInt()
                == items.size();
    }

    private void acknowledge(int node, List<JsonNode> items) {
        items.forEach(item -> history.onAcknowledging(lent(item)));
        int settled =
                post(node, "/ack", "{" + receipts(items) + "}").path("settled").asInt();
        if (settled == items.size()) {
            items.forEach(item -> history.onConfirmed(lent(item)));
        }
    }

    private JsonNode post(int node, String action, String body) {
        return site.http(node)
                .callAsync("POST", PATH + action, body)
                .orTimeout(ANSWER_WITHIN_S, TimeUnit.SECONDS)
                .join()
                .json();
    }

    private static String receipts(List<JsonNode> items) {
        return "'receipts':" + items.stream().map(item -> item.get("receipt")).toList();
    }

    private static LeaseHistory.Lent lent(JsonNode item) {
        JsonNode message = item.get("message");
        return new LeaseHistory.Lent(
                message.get("broker").asText(),
                message.get("queue").asInt(),
                message.get("offset").asLong(),
                item.get("attempt").asInt(),
                message.get("body").asText());
    }
}
