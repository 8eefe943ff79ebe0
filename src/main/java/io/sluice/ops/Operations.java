package io.sluice.ops;

import io.sluice.broker.operate.Brokers;
import io.sluice.ops.access.AccessOps;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.group.MemberOps;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.topic.RetireOps;

/**
 * The operations that both the HTTP API and RocketMQ's admin tools use, on one event loop. A refusal is a {@code
 * SluiceException}, thrown or in the future.
 *
 * @param calls from which the other operations are built
 */
public record Operations(
        Brokers calls,
        StatsOps stats,
        BrokerOps brokers,
        ConfigOps config,
        ClientOps clients,
        RetireOps retiring,
        GroupOps groups,
        ConsumerOps consumers,
        MemberOps members,
        ResetOps resets,
        AccessOps access) {}
