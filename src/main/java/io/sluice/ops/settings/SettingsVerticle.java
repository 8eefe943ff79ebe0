package io.sluice.ops.settings;

import io.sluice.catalog.Node;
import io.sluice.catalog.journal.CatalogStore;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.Objects;

/** Answers other nodes' {@link SettingsAccess}. */
public final class SettingsVerticle extends VerticleBase {
    private final OwnSettings own;
    private final CatalogStore catalog;

    public SettingsVerticle(OwnSettings own, CatalogStore catalog) {
        this.own = own;
        this.catalog = catalog;
    }

    @Override
    public Future<?> start() {
        SettingsAccess access = new SettingsAccess(own, catalog, context);
        Node node = Objects.requireNonNull(catalog.current().findNode(own.nodeId()));
        return SettingsAccess.QUESTION.serve(node, context, access::answer);
    }
}
