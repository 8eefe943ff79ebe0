package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.SluiceClient;
import io.sluice.client.Transaction;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.faults.Outcomes.Fate;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.jspecify.annotations.Nullable;

/** Producers of both kinds whose messages wait, for a verdict or for a time, through every fault. */
final class Postponing implements AutoCloseable {
    private static final String TOPIC = "postponed";
    private static final long SEND_EVERY_MS = 150;
    private static final int MAX_DELAY_MS = 3000;

    /** Both kinds are in it, so that each is asked about the other's transactions. */
    private static final String GROUP = "checkout";

    private final Site site;
    private final Continuity continuity;
    private final Outcomes outcomes = new Outcomes();
    private final SluiceClient client;
    private final RemotingClients stock;
    private final List<Thread> senders = new ArrayList<>();
    private volatile boolean stopping;

    Postponing(Site site, Continuity continuity) throws MQClientException {
        this.site = site;
        this.continuity = continuity;
        site.createTopic(TOPIC, 1);
        client = SluiceClient.create(site.nameServers());
        stock = new RemotingClients(site.nameServers());
        TransactionalProducer own = client.producer()
                .transactions(
                        GROUP,
                        check -> Uni.createFrom().item(verdictOn(check.message().body())));
        TransactionMQProducer theirs = stock.transactional(
                GROUP,
                message -> inStockTerms(work(new String(message.getBody(), UTF_8))),
                message -> inStockTerms(verdictOn(message.getBody())));
        // Otherwise the client itself would make second copies.
        theirs.setRetryTimesWhenSendFailed(0);
        theirs.setSendMsgTimeout(3000);

        repeat("transaction", body -> transact(own, body));
        repeat("stock transaction", body -> transact(theirs, body));
        repeat("timer", this::delay);
        repeat("stock timer", body -> delay(theirs, body));
    }

    /** Stops sending, lets the checks and the timers finish, and holds the log to what the senders were told. */
    void check() {
        stopSending();
        await().atMost(Site.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            JsonNode undecided = site.http(0).get("transactions").json();
            assertThat(List.of(undecided.get("items"), undecided.get("unreachable")))
                    .allMatch(JsonNode::isEmpty);
            for (String broker : Site.BROKERS) {
                assertThat(site.http(site.master(broker))
                                .get("/metrics")
                                .response()
                                .body()
                                .lines())
                        .filteredOn(line -> line.startsWith("sluice_timers{") && line.contains(broker))
                        .singleElement()
                        .asString()
                        .endsWith(" 0.0");
            }
        });
        outcomes.check(site.readAll(TOPIC, 1));
        System.out.println("Postponed messages: " + outcomes);
    }

    @Override
    public void close() {
        stopSending();
        stock.close();
        client.close();
    }

    private void stopSending() {
        stopping = true;
        senders.forEach(Threads::join);
    }

    /** {@code send} returns why the send failed, or null. */
    private void repeat(String name, Function<String, @Nullable Exception> send) {
        Thread sender = new Thread(() -> {
            for (long number = 0; !stopping; number++) {
                String body = name + "-" + number;
                long sentAtMs = MonotonicClock.nowMs();
                Exception failure = send.apply(body);
                if (failure != null) {
                    continuity.onFailed(body, sentAtMs, failure);
                }
                Threads.pause(SEND_EVERY_MS);
            }
        });
        sender.setUncaughtExceptionHandler((thread, failure) -> outcomes.lies.add(name + ": " + failure));
        senders.add(sender);
        sender.start();
    }

    private @Nullable Exception transact(TransactionalProducer producer, String body) {
        try {
            Transaction transaction =
                    producer.prepare(Message.to(TOPIC).body(body)).await().indefinitely();
            Verdict verdict = work(body);
            if (verdict != Verdict.UNKNOWN) {
                (verdict == Verdict.COMMIT ? transaction.commit() : transaction.rollBack())
                        .await()
                        .indefinitely();
            }
            return null;
        } catch (SluiceException failure) {
            outcomes.fates.putIfAbsent(body, Fate.NEVER);
            if (failure.code() == ErrorCode.TOO_LATE || failure.code() == ErrorCode.NO_SUCH_MESSAGE) {
                outcomes.lies.add(body + ": " + failure.getMessage());
            }
            return failure;
        }
    }

    private @Nullable Exception transact(TransactionMQProducer producer, String body) {
        try {
            producer.sendMessageInTransaction(RemotingClients.message(TOPIC, body), null);
            return null;
        } catch (MQClientException notPrepared) {
            outcomes.fates.putIfAbsent(body, Fate.NEVER);
            return notPrepared;
        }
    }

    /** Half of it succeeds, and half of the time its sender leaves the verdict to a check. */
    private Verdict work(String body) {
        Random random = ThreadLocalRandom.current();
        outcomes.fates.put(body, random.nextBoolean() ? Fate.ONCE : Fate.NEVER);
        return random.nextBoolean() ? Verdict.UNKNOWN : verdictOn(body.getBytes(UTF_8));
    }

    private Verdict verdictOn(byte[] body) {
        Fate fate = outcomes.fates.get(new String(body, UTF_8));
        return fate == null ? Verdict.UNKNOWN : fate == Fate.ONCE ? Verdict.COMMIT : Verdict.ROLL_BACK;
    }

    private @Nullable Exception delay(String body) {
        Random random = ThreadLocalRandom.current();
        Instant due = Instant.ofEpochMilli(System.currentTimeMillis() + random.nextInt(MAX_DELAY_MS));
        outcomes.dueTimes.put(body, due);
        try {
            Receipt receipt = client.producer()
                    .sendAndAwait(Message.to(TOPIC).deliverAt(due).body(body));
            outcomes.fates.put(body, receipt.dueAt() != null && random.nextBoolean() ? recall(receipt) : Fate.ONCE);
            return null;
        } catch (SendFailure failure) {
            outcomes.fates.put(body, fateAfter(failure));
            return failure;
        }
    }

    private Fate recall(Receipt receipt) {
        try {
            client.producer().recall(receipt).await().indefinitely();
            return Fate.NEVER;
        } catch (SluiceException failure) {
            return failure.code() == ErrorCode.TOO_LATE ? Fate.ONCE : Fate.AT_MOST_ONCE;
        }
    }

    private @Nullable Exception delay(DefaultMQProducer producer, String body) {
        var message = RemotingClients.message(TOPIC, body);
        message.setDelayTimeLevel(1);
        outcomes.dueTimes.put(body, Instant.ofEpochMilli(System.currentTimeMillis() + 1000));
        try {
            producer.send(message);
            outcomes.fates.put(body, Fate.ONCE);
            return null;
        } catch (MQClientException | MQBrokerException | RemotingException | InterruptedException e) {
            outcomes.fates.put(body, fateAfter(e));
            return e;
        }
    }

    private static Fate fateAfter(Exception failure) {
        return String.valueOf(failure.getMessage()).contains("Not stored: ") ? Fate.NEVER : Fate.AT_MOST_ONCE;
    }

    private static LocalTransactionState inStockTerms(Verdict verdict) {
        return switch (verdict) {
            case COMMIT -> LocalTransactionState.COMMIT_MESSAGE;
            case ROLL_BACK -> LocalTransactionState.ROLLBACK_MESSAGE;
            case UNKNOWN -> LocalTransactionState.UNKNOW;
        };
    }
}
