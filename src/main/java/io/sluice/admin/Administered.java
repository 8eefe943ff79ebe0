package io.sluice.admin;

import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.config.UrlAllowList;
import io.sluice.ops.Operations;
import io.sluice.ops.local.OwnSettings;
import io.sluice.security.Guard;
import io.sluice.security.ServerTls;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a node that the HTTP API and RocketMQ's admin tools use.
 *
 * @param broker gives the one that this node is serving now, or null
 * @param quorumStatus asks the cluster's leader; null on a standalone node
 */
public record Administered(
        CatalogStore catalog,
        RouteTable routes,
        Supplier<@Nullable StorageProbe> broker,
        @Nullable Supplier<CompletableFuture<QuorumStatus>> quorumStatus,
        OwnSettings settings,
        AuditFiles audit,
        Guard guard,
        @Nullable ServerTls tls,
        int maxMessageBytes) {
    /** Call it once for an event loop, from the verticle that owns the context. */
    public Operations operations(Context context) {
        return Operations.on(
                context,
                catalog,
                routes,
                new Brokers(broker, routes, context),
                quorumStatus,
                settings,
                maxMessageBytes);
    }

    public UrlAllowList alertUrls() {
        return settings.latest().find(Keys.ALERT_ALLOWED_URLS).orElse(UrlAllowList.NONE);
    }

    public @Nullable StorageProbe storage() {
        return broker.get();
    }
}
