package io.sluice.broker.traffic;

import io.sluice.broker.client.Clients;
import io.sluice.store.disk.Latencies;
import io.sluice.thread.MonotonicClock;
import java.util.concurrent.atomic.LongAdder;

/** What a broker has done since it started. Bytes are those of batches as they are stored. */
public record BrokerStats(
        LongAdder failedBatches,
        LongAdder bytesOut,

        LongAdder retries,
        LongAdder deadLetters,
        Latencies sendTimes,
        Traffic traffic,
        Timeline timeline,
        Clients clients,
        long startedAtMs) {

    public BrokerStats() {
        this(new Latencies(), new Traffic(MonotonicClock::nowMs));
    }

    private BrokerStats(Latencies sendTimes, Traffic traffic) {
        this(
                new LongAdder(),
                new LongAdder(),
                new LongAdder(),
                new LongAdder(),
                sendTimes,
                traffic,
                new Timeline(traffic, sendTimes, MonotonicClock::nowMs),
                new Clients(),
                System.currentTimeMillis());
    }
}
