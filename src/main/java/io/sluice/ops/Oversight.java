package io.sluice.ops;

import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.ops.access.AccessOps;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.alert.AlertOps;
import io.sluice.ops.cluster.MasterOps;
import io.sluice.ops.explain.ExplainOps;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.local.OwnSettings;
import io.sluice.ops.manifest.ManifestOps;
import io.sluice.ops.topic.BaselineOps;
import io.sluice.ops.topic.RequestOps;
import io.sluice.ops.topic.RuleOps;
import io.vertx.core.Context;

/** The operations that govern and watch what the {@link Operations} do, for the same event loop. */
public record Oversight(
        RuleOps rules,
        AccessOps access,
        RequestOps requests,
        BaselineOps baseline,
        ManifestOps manifests,
        ExplainOps explain,
        MasterOps masters,
        AlertOps alerts,
        AuditOps audit) {

    public static Oversight of(
            Operations ops,
            CatalogStore catalog,
            RouteTable routes,
            AuditFiles archive,
            OwnSettings settings,
            boolean isGuarded,
            Context context) {
        AuditOps audit = new AuditOps(catalog::current, archive, context);
        return new Oversight(
                new RuleOps(catalog, context),
                new AccessOps(catalog, context),
                new RequestOps(catalog, ops.topics(), context),
                new BaselineOps(catalog, context),
                new ManifestOps(catalog, context),
                new ExplainOps(
                        catalog, routes, audit, new LocalNode(settings, catalog, routes, context), isGuarded, context),
                new MasterOps(catalog, ops.nodes(), ops.brokers(), context),
                new AlertOps(catalog, ops.nodes(), ops.brokers(), ops.groupAlerts(), ops.figures(), context),
                audit);
    }
}
