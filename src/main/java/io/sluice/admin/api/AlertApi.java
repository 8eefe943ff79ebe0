package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.AlertingChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.command.ChangeAlerting;
import io.sluice.catalog.policy.Alerting;
import io.sluice.config.UrlAllowList;
import io.sluice.ops.alert.AlertOps;
import io.sluice.ops.alert.AlertWatch;
import io.sluice.ops.common.Action;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Page;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;

/** The endpoints for alerts, and their settings. */
record AlertApi(AlertWatch watch, AlertOps alerts, Supplier<UrlAllowList> allowed, Budget budget) {
    private static final String SETTINGS = Endpoint.API + "/alerting";
    private static final Parameter<Boolean> CLEARED = Parameter.flag("cleared", "Those that are over, newest first.");
    private static final Parameter<Alert.Kind> KIND = Parameter.oneOf("kind", "Only these.", Alert.Kind.class);
    private static final Parameter<String> BROKER = Parameter.text("broker", "Only those about this broker.");
    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only those about this topic.");
    private static final Parameter<String> GROUP = Parameter.text("group", "Only those about this group.");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(Endpoint.API + "/alerts", USER, "Lists what needs an operator.")
                        .taking(CLEARED, KIND, BROKER, TOPIC, GROUP)
                        .listing(Alert.class, this::list),
                Endpoint.get(
                                Endpoint.API + "/alerts/summary",
                                USER,
                                "Counts the open alerts by kind, the most urgent first.")
                        .answering(Alert.Summary.class, http -> watch.summary()),
                Endpoint.get(SETTINGS, VIEWER, "Shows the alerts' thresholds and webhook.")
                        .showing(Alerting.class, http -> alerts.settings()),
                Endpoint.patch(SETTINGS, ADMIN, "Changes the alerts' thresholds or webhook.")
                        .conditional()
                        .accepting(AlertingChange.class, budget)
                        .changing(Alerting.class, this::change));
    }

    private Future<Page<Alert>> list(Exchange http) {
        AlertWatch.Filter filter = new AlertWatch.Filter(
                http.get(CLEARED), http.find(KIND), http.find(BROKER), http.find(TOPIC), http.find(GROUP));
        return watch.list(filter, http.paging());
    }

    private Action<Alerting> change(Exchange http, AlertingChange body) {
        ChangeAlerting command = new ChangeAlerting(
                body.webhookUrl(),
                body.hotQueueRate(),
                body.skewRatio(),
                body.lag(),
                body.diskPercent(),
                http.expectedVersion(),
                http.requestContext());
        return alerts.change(command, allowed.get());
    }
}
