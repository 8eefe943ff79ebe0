package io.sluice.ops.local;

import io.sluice.broker.api.DiskSpace;
import io.sluice.catalog.Node;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.config.Keys;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.RouteView;
import io.sluice.store.disk.LocalDisk;
import io.sluice.thread.Threads;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The calls that a node answers about itself, and the way to make them to any node, for one event loop. */
public record LocalNode(OwnSettings settings, CatalogStore catalog, RouteTable routes, Context context) {
    private static final long TIMEOUT_MS = 3000;
    private static final long CATCH_UP_WITHIN_MS = 2000;

    public static final NodeCall<LocalNode, GetSettings, SettingsReport> SETTINGS = new NodeCall<>(
            "node.settings", GetSettings.class, SettingsReport.class, request -> TIMEOUT_MS, LocalNode::report);

    public static final NodeCall<LocalNode, GetRoute, ServedRoute> ROUTE =
            new NodeCall<>("node.route", GetRoute.class, ServedRoute.class, request -> TIMEOUT_MS, LocalNode::route);

    public static final List<NodeCall<LocalNode, ?, ?>> CALLS = List.of(SETTINGS, ROUTE);

    /**
     * @param index of the caller's catalog, whose overrides the response should show
     * @param tried overrides that the node should check, and not use
     */
    public record GetSettings(long index, @Nullable Map<String, String> tried) {}

    public record GetRoute(String topic) {}

    /** What the node's name server answers; null if it does not know the topic. */
    public record ServedRoute(@Nullable RouteView route) {}

    /** This node's record in the catalog. */
    public Node node() {
        return Objects.requireNonNull(catalog.current().findNode(settings.nodeId()));
    }

    /** Of this node's data directory. */
    public Future<DiskSpace> diskSpace() {
        return context.executeBlocking(
                () -> {
                    Path directory = settings.atStart().get(Keys.STORE_PATH_ROOT_DIR);
                    LocalDisk disk = new LocalDisk();
                    return new DiskSpace(disk.totalBytes(directory), disk.freeBytes(directory));
                },
                false);
    }

    public <Q, A> Future<A> call(Node node, NodeCall<LocalNode, Q, A> call, Q request) {
        return node.id().equals(settings.nodeId())
                ? call.answer(this, request)
                : call.send(BusAddress.of(node), request, context);
    }

    /** A node whose catalog stays behind still answers, since those are the settings that it runs with. */
    private Future<SettingsReport> report(GetSettings request) {
        return context.executeBlocking(
                () -> {
                    Threads.poll(() -> catalog.current().index() >= request.index(), CATCH_UP_WITHIN_MS);
                    return SettingsReport.of(settings, request.tried());
                },
                false);
    }

    private Future<ServedRoute> route(GetRoute request) {
        try {
            return Future.succeededFuture(new ServedRoute(RouteView.of(routes.route(request.topic()))));
        } catch (SluiceException unknownTopic) {
            return Future.succeededFuture(new ServedRoute(null));
        }
    }
}
