package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.cluster.share.SharedRoutes;
import io.sluice.model.SluiceException;
import io.sluice.protocol.Forwarding;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What all the replicas on a clustered node use.
 *
 * @param stopNode is told why, if this node cannot be what the catalog says
 */
record ReplicaContext(
        NodeStorage storage,
        LiveSettings settings,
        Roles roles,
        SharedRoutes shared,
        Forwarding forwarding,
        SharedDisk disk,
        Consumer<String> stopNode) {
    String nodeId() {
        return storage.nodeId();
    }

    Catalog catalog() {
        return storage.catalog().current();
    }

    /** Returns why not, or null. */
    @Nullable
    SluiceException submit(Command command) {
        return Blocking.submit(storage.catalog(), command);
    }
}
