package io.sluice.cli.demo;

import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.SluiceProducer;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends numbered messages to a topic, consumes them, and keeps count. One thread calls it; answers come on another. */
final class DemoTraffic implements AutoCloseable {
    private final SluiceClient client;
    private final SluiceProducer producer;
    private final String topic;
    private final List<Cancellable> consumers = new ArrayList<>();
    private final Set<String> received = ConcurrentHashMap.newKeySet();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<String> readAgain = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private Map<String, Integer> storedInRound = new ConcurrentHashMap<>();
    private int sent;

    DemoTraffic(SluiceClient client, String topic, Duration patience) {
        this.client = client;
        this.producer = client.producer(ProducerOptions.defaults().sendTimeout(patience));
        this.topic = topic;
        consume("billing", received);
    }

    void send() {
        Map<String, Integer> round = storedInRound;
        String body = "order " + ++sent;
        producer.send(Message.to(topic).body(body))
                .subscribe()
                .with(
                        receipt -> {
                            round.merge(receipt.broker(), 1, Integer::sum);
                            acknowledged.add(body);
                        },
                        failure::set);
    }

    /** From now on, {@link #storedOn} counts only what is sent after this. */
    void beginRound() {
        storedInRound = new ConcurrentHashMap<>();
    }

    int storedOn(String broker) {
        return storedInRound.getOrDefault(broker, 0);
    }

    int sent() {
        return sent;
    }

    int acknowledged() {
        return acknowledged.size();
    }

    /** Different messages: one that comes again after a kill counts once. */
    int received() {
        return received.size();
    }

    /** Begins to read the whole topic with a new group. */
    void readAgain() {
        consume("audit", readAgain);
    }

    /** The acknowledged messages that the new group has read. */
    int found() {
        return (int) acknowledged.stream().filter(readAgain::contains).count();
    }

    /** Throws if a send or a consumer has failed. */
    void check() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw SluiceException.from(cause);
        }
    }

    @Override
    public void close() {
        consumers.forEach(Cancellable::cancel);
    }

    private void consume(String group, Set<String> bodies) {
        consumers.add(client.consumer(group, ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                .subscribe(topic)
                .deliveries()
                .invoke(delivery -> bodies.add(delivery.bodyText()))
                .call(Delivery::ack)
                .subscribe()
                .with(delivery -> {}, failure::set));
    }
}
