package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.body.BaselineChange;
import io.sluice.admin.body.NewBaseline;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.command.ChangeBaseline;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Action;
import io.sluice.ops.manifest.Manifest;
import io.sluice.ops.manifest.ManifestOps;
import io.sluice.ops.topic.BaselineOps;
import io.sluice.ops.topic.NameTable;
import io.sluice.ops.view.Applied;
import io.sluice.ops.view.BaselineView;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints for the baseline and for manifests. */
record InventoryApi(BaselineOps baseline, ManifestOps manifests, Budget budget) {
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final int MAX_WARNINGS = 20;
    private static final String BASELINE = Endpoint.API + "/baseline";
    private static final String MANIFEST = Endpoint.API + "/manifest";
    private static final Parameter<Boolean> EXISTS =
            Parameter.truth("exists", "Only names that a topic has, or lacks.");

    /** As in {@link NameTable}. */
    record Table(String text, @Nullable String column) {}

    record TableNames(List<String> names, List<String> warnings) {}

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(BASELINE, USER, "Counts the baseline's names, and the topics that are wild or missing.")
                        .answering(BaselineView.class, http -> baseline.show()),
                Endpoint.put(BASELINE, ADMIN, "Replaces the baseline.")
                        .conditional()
                        .accepting(NewBaseline.class, budget, MAX_BODY_BYTES, ErrorCode.INVALID_REQUEST)
                        .changing(BaselineView.class, this::replace),
                Endpoint.patch(BASELINE, ADMIN, "Adds names to the baseline, and takes some out.")
                        .conditional()
                        .accepting(BaselineChange.class, budget, MAX_BODY_BYTES, ErrorCode.INVALID_REQUEST)
                        .changing(BaselineView.class, this::change),
                Endpoint.post(
                                BASELINE + "/parse",
                                ADMIN,
                                "Finds the topics' names in a list or a table, and changes nothing.")
                        .accepting(Table.class, budget, MAX_BODY_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(TableNames.class, InventoryApi::parse),
                Endpoint.get(BASELINE + "/names", USER, "Lists the baseline's names.")
                        .taking(Parameter.SEARCH, EXISTS)
                        .listing(BaselineView.Entry.class, http -> baseline.names(http.find(EXISTS), http.paging())),
                Endpoint.get(MANIFEST, VIEWER, "Exports all topics and groups.")
                        .reserving(budget, MAX_BODY_BYTES)
                        .answering(
                                Manifest.class,
                                http -> manifests.export(http.security().meets(RequiredPermission.Rank.ADMIN))),
                Endpoint.post(MANIFEST + "/apply", ADMIN, "Creates and changes topics and groups to fit a manifest.")
                        .taking(Parameter.DRY_RUN, Parameter.REASON)
                        .accepting(Manifest.class, budget, MAX_BODY_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(Applied.class, this::apply));
    }

    private static Future<TableNames> parse(Exchange http, Table body) {
        return http.onWorker(() -> {
            List<String> warnings = new ArrayList<>();
            NameTable table = new NameTable(body.text(), body.column(), warning -> {
                if (warnings.size() < MAX_WARNINGS) {
                    warnings.add(warning);
                }
            });
            return new TableNames(BadField.blame("text", table::read), warnings);
        });
    }

    private Action<BaselineView> replace(Exchange http, NewBaseline body) {
        List<String> names = BadField.topics("names", body.names());
        return baseline.change(
                new ChangeBaseline(names, List.of(), true, http.expectedVersion(), http.requestContext()));
    }

    private Action<BaselineView> change(Exchange http, BaselineChange body) {
        List<String> add = BadField.topics("add", body.add());
        List<String> remove = BadField.topics("remove", body.remove());
        return baseline.change(new ChangeBaseline(add, remove, false, http.expectedVersion(), http.requestContext()));
    }

    private Future<Applied> apply(Exchange http, Manifest body) {
        return manifests.apply(body, http.get(Parameter.DRY_RUN), http.requestContext());
    }
}
