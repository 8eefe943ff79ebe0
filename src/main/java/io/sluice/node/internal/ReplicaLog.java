package io.sluice.node.internal;

import io.sluice.broker.BrokerState;
import io.sluice.broker.ScheduledTasks;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.member.Replicas;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.model.Address;
import io.sluice.store.DamageLog;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.disk.Disk;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.OtherCopy;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.Replication;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** This node's files of one broker's log. */
record ReplicaLog(NodeStorage node, String broker, Path path, DamageLog damage) {
    /** Opens them as the master's. It blocks while the log recovers. */
    StorageProbe open(
            LiveSettings live,
            CatalogStore catalog,
            Replication replication,
            AtomicLong bytesInFlight,
            Closeables parts)
            throws IOException {
        Settings settings = live.atStart();
        Broker record = Existing.broker(catalog.current(), broker);
        LogDirectory directory = LogDirectory.openOrCreate(disk(), path, damage).repairedFrom(this::otherCopies);
        BrokerState state = BrokerState.open(
                NodeOptions.broker(live, record, catalog::current),
                catalog,
                directory,
                NodeOptions.log(
                        settings,
                        record,
                        node.clocks(),
                        replication,
                        ArchiveOptions.of(node.sharedArchive(), () -> others(Replicas::archiveAt))),
                Duration.ofMillis(settings.get(Keys.FLUSH_INTERVAL_COMMIT_LOG)),
                bytesInFlight);

        StorageProbe probe =
                new StorageProbe(parts.add(state), directory, damage, settings.get(Keys.DISK_RESERVE_BYTES));
        parts.add(new ScheduledTasks("record its history", List.of(probe::recordHistory)));
        return probe;
    }

    /** Opens them as a copy of the master's. */
    LogCopy copy() {
        return new LogCopy(disk(), path, damage);
    }

    /** Null if the log has no other copy. */
    @Nullable
    LogDirectory repairable() throws IOException {
        return otherCopies().isEmpty()
                ? null
                : LogDirectory.open(disk(), path, damage).repairedFrom(this::otherCopies);
    }

    private Disk disk() {
        return node.directory().disk();
    }

    private List<OtherCopy> otherCopies() {
        return others(Replicas::copyAt);
    }

    private interface Reach<T> {
        T at(Replicas replicas, String broker, Address node);
    }

    /** Those in sync come first: the others may not answer. */
    private <T> List<T> others(Reach<T> reach) {
        Catalog now = node.catalog().current();
        if (node.member() == null) {
            return List.of();
        }
        return now.replicasOf(broker).replicas().stream()
                .filter(replica -> !replica.nodeId().equals(node.nodeId()))
                .sorted(Comparator.comparing(ReplicaSet.Replica::standing))
                .map(replica -> reach.at(node.cluster().replicas(), broker, now.addressOf(replica.nodeId())))
                .toList();
    }
}
