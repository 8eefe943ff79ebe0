package io.sluice.admin;

import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.cluster.Attendance;
import io.sluice.cluster.RouteTable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the HTTP API works on.
 *
 * @param storage of this node's broker; null if it has none
 * @param attendance asks the cluster's leader; null on a standalone node
 */
public record Administered(
        CatalogKeeper catalog,
        RouteTable routes,
        @Nullable StorageProbe storage,
        @Nullable Supplier<CompletableFuture<Attendance>> attendance,
        int maxMessageBytes) {}
