package io.sluice.broker.operate;

import io.sluice.broker.api.BrokerStatusActivity;
import io.sluice.store.archive.ArchiveStatus;
import io.sluice.store.format.Damage;
import io.sluice.thread.BrokerClock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a broker and its storage.
 *
 * @param diskFull whether there is no room, beside the reserve and what is set aside, for a message of the largest size
 * @param stoppedBy why the log has stopped for good, if it has
 * @param damage found since the broker started, oldest first
 * @param replicaLagBytes by the nodes' ids
 * @param shortage why sends are refused because too few replicas are in sync, if they are
 * @param clockJump of the system clock, if there has been one in the last hour
 * @param archive null from a node that is too old to have one
 */
public record BrokerStatus(
        long logBytes,
        long freeBytes,
        long reserveBytes,
        boolean diskFull,
        @Nullable String stoppedBy,
        List<Damage> damage,
        List<String> webhookFailures,
        Map<String, Long> replicaLagBytes,
        @Nullable String shortage,
        long stuckTransactions,
        BrokerClock.@Nullable Jump clockJump,
        BrokerStatusActivity activity,
        @Nullable ArchiveStatus archive) {}
