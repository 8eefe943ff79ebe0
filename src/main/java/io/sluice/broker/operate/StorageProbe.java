package io.sluice.broker.operate;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.BrokerStatusActivity;
import io.sluice.broker.api.DiskSpace;
import io.sluice.broker.api.RuntimeStats;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.group.Lags;
import io.sluice.broker.history.History;
import io.sluice.broker.history.Reading;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.traffic.Timeline;
import io.sluice.catalog.Catalog;
import io.sluice.store.DamageLog;
import io.sluice.store.Store;
import io.sluice.store.format.LogDirectory;
import java.io.IOException;

/** Measures the storage and traffic of the broker in this process. Thread-safe. */
public record StorageProbe(
        BrokerState broker,
        LogDirectory directory,
        DamageLog damage,
        long reserveBytes,
        MessageSizes sizes,
        History history) {
    public StorageProbe(BrokerState broker, LogDirectory directory, DamageLog damage, long reserveBytes) {
        this(broker, directory, damage, reserveBytes, new MessageSizes(broker.store()), new History());
    }

    public boolean logHasStopped() {
        return broker.store().stoppedBy() != null;
    }

    /** Of all topics but the system's. It may block. */
    public StatsReport stats(Catalog now) throws IOException {
        return collectorAt(now).of(null);
    }

    /** It may block. Call it often, from one thread. */
    public void recordHistory() throws IOException {
        history.advance(System.currentTimeMillis(), () -> {
            BrokerStatus status = measure();
            return new Reading(
                    status.activity().in(),
                    status.activity().out(),
                    broker.stats().sendTimes().counts(),
                    status.logBytes(),
                    status.freeBytes(),
                    collectorAt(broker.catalog().current()).lagByGroupId());
        });
    }

    /** Asks the file system, and so may block. The writer's own figure is only as new as the last send. */
    public BrokerStatus measure() throws IOException {
        long freeBytes = directory.disk().freeBytes(directory.path());
        long committedBytes =
                broker.store().committedBytes() + broker.store().replication().othersCommittedBytes();
        Throwable stoppedBy = broker.store().stoppedBy();
        return new BrokerStatus(
                broker.store().sizeBytes(),
                freeBytes,
                reserveBytes,
                freeBytes - committedBytes - broker.options().maxMessageBytes() < reserveBytes,
                stoppedBy == null ? null : stoppedBy.toString(),
                damage.latest(),
                broker.webhookFailures().list(),
                broker.store().replication().lagBytes(),
                broker.store().replication().shortage(),
                broker.checks().countStuck(),
                broker.store().clock().recentJump(),
                new BrokerStatusActivity(
                        broker.stats().traffic().in(),
                        broker.stats().traffic().out(),
                        broker.stats().clients().count(),
                        broker.store().timers().pending(),
                        broker.stats().startedAtMs()),
                broker.store().archiveStatus());
    }

    /** It may block. */
    RuntimeStats runtimeStats() throws IOException {
        Store store = broker.store();
        BrokerStats stats = broker.stats();
        Timeline timeline = stats.timeline();
        return new RuntimeStats(
                !logHasStopped(),
                stats.startedAtMs(),
                stats.clients().count(),
                store.timers().pending(),
                new RuntimeStats.Log(
                        store.firstPosition(),
                        store.reader().endPosition(),
                        store.reader().startTimeMs(),
                        store.unsyncedBytes()),
                new DiskSpace(
                        directory.disk().totalBytes(directory.path()),
                        directory.disk().freeBytes(directory.path())),
                timeline.sends(stats.failedBatches().sum()),
                timeline.in(),
                timeline.out(),
                timeline.readsFound(),
                timeline.readsEmpty(),
                timeline.slowestReadMs());
    }

    StatsCollector collectorAt(Catalog now) {
        return new StatsCollector(broker, sizes, lags(now));
    }

    Lags lags(Catalog now) {
        return new Lags(broker.store(), broker.topics(), broker.members(), now);
    }
}
