package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.AuditEntry;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Page;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;

/** The endpoint for the audit log. */
record AuditApi(AuditOps audit) {
    private static final Parameter<String> SUBJECT = Parameter.text("subject", "The name of what was changed.");
    private static final Parameter<String> ACTOR = Parameter.text("actor", "Any part of the actor or its address.");
    private static final Parameter<AuditEntry.Action> ACTION =
            Parameter.oneOf("action", "Only these.", AuditEntry.Action.class);
    private static final Parameter<Instant> FROM = Parameter.time("from", "Only changes at or after this time.");
    private static final Parameter<Instant> TO = Parameter.time("to", "Only changes before this time.");
    private static final Parameter<String> TEXT = Parameter.text("q", "Only those with this text in their summary.");

    List<Endpoint> endpoints() {
        return List.of(Endpoint.get(Endpoint.API + "/audit", VIEWER, "Lists changes, newest first.")
                .taking(SUBJECT, ACTOR, ACTION, FROM, TO, TEXT)
                .listing(AuditView.class, this::search));
    }

    private Future<Page<AuditView>> search(Exchange http) {
        AuditOps.Filter filter = new AuditOps.Filter(
                http.find(SUBJECT), http.find(ACTOR), http.find(ACTION), http.find(FROM), http.find(TO));
        return audit.search(filter, http.paging())
                .map(page -> http.security().meets(RequiredPermission.Rank.ADMIN)
                        ? page
                        : page.map(AuditView::withoutProxyUrls));
    }
}
