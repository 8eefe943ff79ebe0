package io.sluice.admin.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.sluice.broker.BrokerState;
import io.sluice.broker.operate.BrokerStatus;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.traffic.Traffic;
import io.sluice.catalog.ReplicaSet;
import io.sluice.store.DamageLog;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The metrics of one term as a broker's master. Each has the broker's name as a label. */
final class BrokerMetrics {
    private final StorageProbe bound;
    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    BrokerMetrics(StorageProbe storage, MeterRegistry registry) {
        this.bound = storage;
        this.registry = registry;
        this.tags = Tags.of("broker", storage.broker().options().name());
        bindTraffic(storage.broker().stats());
        bindStorage(storage);
        bindReplicas(storage);
    }

    /** Removes its series if the term has ended, and returns whether it has. */
    boolean unbindUnlessIn(List<StorageProbe> served) {
        boolean hasEnded = !served.contains(bound);
        if (hasEnded) {
            meters.forEach(registry::remove);
        }
        return hasEnded;
    }

    private void bindReplicas(StorageProbe storage) {
        BrokerState broker = storage.broker();
        Supplier<ReplicaSet> set =
                () -> broker.catalog().current().replicasOf(broker.options().name());
        gauge("sluice.log.epoch", "The epoch that this master writes with", broker.store()::epoch);
        gauge(
                "sluice.replicas",
                "Nodes that hold this broker's log",
                () -> Math.max(1, set.get().replicas().size()));
        gauge(
                "sluice.in.sync.replicas",
                "Those that are in sync, with the master",
                () -> Math.max(
                        1, set.get().standing(ReplicaSet.Standing.IN_SYNC).size()));
        gauge(
                "sluice.moving.replicas",
                "Those that are being added or removed",
                () -> set.get().replicas().stream()
                        .filter(replica -> replica.move() != null)
                        .count());
        gauge(
                "sluice.replica.lag.bytes",
                "How far the last of them is behind",
                () -> broker.store().replication().lagBytes().values().stream().reduce(0L, Math::max));
    }

    private void bindTraffic(BrokerStats stats) {
        Traffic traffic = stats.traffic();
        counter(
                "sluice.delivered.messages",
                "Messages given to consumers",
                traffic,
                all -> all.out().messages());
        counter(
                "sluice.delivered.bytes",
                "Bytes given to consumers",
                traffic,
                all -> all.out().bytes());
        counter(
                "sluice.stored.messages",
                "Messages stored",
                traffic,
                all -> all.in().messages());
        counter(
                "sluice.stored.bytes",
                "Bytes of the batches stored",
                traffic,
                all -> all.in().bytes());
        counter("sluice.failed.batches", "Batches that the broker did not acknowledge", stats.failedBatches());
        counter("sluice.read.bytes", "Bytes read from the log for consumers", stats.bytesOut());
        counter("sluice.retried.messages", "Failed messages kept for another attempt", stats.retries());
        counter("sluice.dead.lettered.messages", "Failed messages that became dead letters", stats.deadLetters());
        gauge("sluice.connections", "Open connections to the broker", stats.clients()::count);
    }

    private void bindStorage(StorageProbe storage) {
        BrokerState broker = storage.broker();

        gauge(
                "sluice.timers",
                "Delayed batches and retries that are not due yet",
                broker.store().timers()::pending);
        gauge(
                "sluice.dead.letters",
                "Dead letters that are neither resent nor discarded",
                broker.store().held()::count);
        gauge(
                "sluice.transactions",
                "Transactions that are neither committed nor rolled back",
                broker.store().transactions()::count);
        gauge("sluice.stuck.transactions", "Those that wait for an operator", broker.checks()::countStuck);
        gauge("sluice.clock.jump.seconds", "How far the system clock has jumped, for an hour afterwards", () -> {
            BrokerClock.Jump jump = broker.store().clock().recentJump();
            return jump == null ? 0 : jump.byMs() / 1000;
        });
        gauge("sluice.log.size.bytes", "Size of the commit log", broker.store()::sizeBytes);
        Supplier<ArchiveStatus> archive = broker.store()::archiveStatus;
        gauge(
                "sluice.archive.size.bytes",
                "Size of the batches in the archive",
                () -> archive.get().bytes());
        gauge(
                "sluice.archive.lag.bytes",
                "Expired log that waits to be archived",
                () -> archive.get().lagBytes());
        gauge(
                "sluice.archive.lag.seconds",
                "How long its oldest segment has waited",
                () -> archive.get().lagMs() / 1000);
        gauge(
                "sluice.archive.failing",
                "1 if the archive cannot be written or read",
                () -> archive.get().failure() == null ? 0 : 1);
        counter(
                "sluice.archive.reads",
                "Requests for bytes of the archive",
                broker.store(),
                store -> store.archiveStatus().reads());
        counter(
                "sluice.archive.writes",
                "Uploads of objects",
                broker.store(),
                store -> store.archiveStatus().writes());
        gauge("sluice.log.stopped", "1 if the log has stopped for good", () -> storage.logHasStopped() ? 1 : 0);
        gauge("sluice.disk.reserve.bytes", "Free space at which sends are refused", storage::reserveBytes);
        gauge(
                "sluice.disk.committed.bytes",
                "Free space set aside for timers, transactions and dead letters",
                broker.store()::committedBytes);
        gauge("sluice.disk.free.bytes", "Free space for the log", () -> measured(storage, BrokerStatus::freeBytes));
        gauge(
                "sluice.disk.full",
                "1 if the disk is full",
                () -> measured(storage, status -> status.diskFull() ? 1 : 0));
        counter(
                "sluice.lost.places",
                "Damaged places found in which data was lost",
                storage.damage(),
                DamageLog::lostCount);
    }

    private static double measured(StorageProbe storage, ToDoubleFunction<BrokerStatus> value) {
        try {
            return value.applyAsDouble(storage.measure());
        } catch (IOException e) {
            return Double.NaN;
        }
    }

    private void counter(String name, String description, LongAdder count) {
        counter(name, description, count, LongAdder::sum);
    }

    private <T> void counter(String name, String description, T source, ToDoubleFunction<T> count) {
        meters.add(FunctionCounter.builder(name, source, count)
                .tags(tags)
                .description(description)
                .register(registry));
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        meters.add(
                Gauge.builder(name, value).tags(tags).description(description).register(registry));
    }
}
