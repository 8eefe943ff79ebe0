package io.sluice.ops;

import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.RouteTable;
import io.sluice.ops.alert.GroupAlerts;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.cluster.NodeOps;
import io.sluice.ops.group.BacklogOps;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.group.DeadLetterOps;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.local.OwnSettings;
import io.sluice.ops.message.ReadOps;
import io.sluice.ops.message.ReceiveOps;
import io.sluice.ops.message.SendOps;
import io.sluice.ops.message.TraceOps;
import io.sluice.ops.message.TransactionOps;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.ops.stats.HistoryOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.topic.MoveOps;
import io.sluice.ops.topic.RetireOps;
import io.sluice.ops.topic.TopicOps;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations on one event loop. A refusal is a {@code SluiceException}, thrown or in the future. */
public record Operations(
        TopicOps topics,
        StatsOps stats,
        SendOps sends,
        ReadOps reads,
        ReceiveOps receives,
        BrokerOps brokers,
        HistoryOps history,
        BacklogOps backlogs,
        MoveOps moves,
        NodeOps nodes,
        ConfigOps config,
        ClientOps clients,
        RetireOps retiring,
        GroupOps groups,
        ConsumerOps consumers,
        ResetOps resets,
        GroupAlerts groupAlerts,
        DeadLetterOps deadLetters,
        TransactionOps transactions,
        TraceOps traces) {
    /**  {@code quorumStatus} is null if standalone. */
    public static Operations on(
            Context context,
            CatalogStore catalog,
            RouteTable routes,
            Brokers brokers,
            @Nullable Supplier<CompletableFuture<QuorumStatus>> quorumStatus,
            OwnSettings settings,
            int maxMessageBytes) {
        StatsOps stats = new StatsOps(catalog, brokers, context);
        return new Operations(
                new TopicOps(catalog, routes, brokers, stats, context),
                stats,
                new SendOps(catalog, routes, brokers, context, maxMessageBytes),
                new ReadOps(routes, brokers, context),
                new ReceiveOps(routes, brokers, context),
                new BrokerOps(catalog, routes, brokers, quorumStatus != null, context),
                new HistoryOps(catalog, brokers, context),
                new BacklogOps(catalog, stats, context),
                new MoveOps(catalog, brokers, context),
                new NodeOps(catalog, quorumStatus, context),
                new ConfigOps(catalog, new LocalNode(settings, catalog, routes, context), context),
                new ClientOps(catalog, brokers),
                new RetireOps(catalog, routes, context),
                new GroupOps(catalog, context),
                new ConsumerOps(catalog, brokers),
                new ResetOps(catalog, brokers, context),
                new GroupAlerts(catalog, brokers),
                new DeadLetterOps(catalog, brokers, context),
                new TransactionOps(catalog, brokers, context),
                new TraceOps(catalog, brokers, context));
    }
}
