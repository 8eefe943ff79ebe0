package io.sluice.ops.view;

import io.sluice.broker.api.BrokerStatusActivity;
import io.sluice.catalog.Broker;
import io.sluice.catalog.common.Versioned;
import io.sluice.store.archive.ArchiveStatus;
import org.jspecify.annotations.Nullable;

/**
 * A broker.
 *
 * @param address null while it is offline
 * @param queues the write queues that are to stay, without the system topics'
 * @param leavingQueues those that are being removed
 * @param storage null if {@code error} says why the broker did not tell
 * @param activity the same
 * @param replication null on a standalone node
 */
public record BrokerView(
        String name,
        long version,
        String cluster,
        Broker.Kind kind,
        Broker.Mode mode,
        @Nullable String address,
        long retentionMs,
        long queues,
        long leavingQueues,
        @Nullable Storage storage,
        @Nullable BrokerStatusActivity activity,
        @Nullable ReplicationView replication,
        @Nullable String error)
        implements Versioned {
    public record Storage(
            long logBytes,
            long freeBytes,
            long reserveBytes,
            @Nullable ArchiveStatus archive) {}
}
