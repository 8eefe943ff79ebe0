package io.sluice.admin;

import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.LocalMasters;
import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.config.UrlAllowList;
import io.sluice.ops.Operations;
import io.sluice.ops.access.AccessOps;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.group.MemberOps;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.local.OwnSettings;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.topic.RetireOps;
import io.sluice.security.Guard;
import io.sluice.security.ServerTls;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a node that the HTTP API and RocketMQ's admin tools use.
 *
 *
 * @param quorumStatus asks the cluster's leader; null on a standalone node
 */
public record Administered(
        CatalogStore catalog,
        RouteTable routes,
        LocalMasters masters,
        NodeHealth health,
        @Nullable Supplier<CompletableFuture<QuorumStatus>> quorumStatus,
        OwnSettings settings,
        AuditFiles audit,
        Guard guard,
        @Nullable ServerTls tls,
        int maxMessageBytes) {
    /** Call it once for an event loop, from the verticle that owns the context. */
    public Operations operations(Context context) {
        Brokers calls = new Brokers(masters, routes, context);
        ConsumerOps consumers = new ConsumerOps(catalog, calls);
        return new Operations(
                calls,
                new StatsOps(catalog, calls, context),
                new BrokerOps(catalog, routes, calls, quorumStatus != null, context),
                new ConfigOps(
                        catalog, new LocalNode(settings, catalog, routes, context), quorumStatus != null, context),
                new ClientOps(catalog, calls),
                new RetireOps(catalog, routes, context),
                new GroupOps(catalog, context),
                consumers,
                new MemberOps(catalog, calls, consumers, context),
                new ResetOps(catalog, calls, context),
                new AccessOps(catalog, context));
    }

    public UrlAllowList alertUrls() {
        return settings.latest().find(Keys.ALERT_ALLOWED_URLS).orElse(UrlAllowList.NONE);
    }
}
