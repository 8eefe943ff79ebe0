package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.ConfigChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.ops.common.Action;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.ops.view.ConfigView;
import io.sluice.ops.view.SettingView;
import java.util.List;

/** The endpoints for settings. */
record ConfigApi(ConfigOps config, Budget budget) {
    private static final String CONFIG = Endpoint.API + "/config";
    private static final Parameter<String> NODE =
            Parameter.text("node", "A broker's name, or a node's address or id. By default, the node that is asked.");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(CONFIG, VIEWER, "Shows the value and the source of each of a node's settings.")
                        .taking(NODE)
                        .answering(ConfigView.class, http -> config.show(http.find(NODE))),
                Endpoint.patch(CONFIG, ADMIN, "Changes settings while the nodes run.")
                        .taking(NODE)
                        .conditional()
                        .accepting(ConfigChange.class, budget)
                        .changing(ConfigView.class, this::change),
                Endpoint.get(CONFIG + "/:name", VIEWER, "Shows one setting.")
                        .taking(NODE)
                        .answering(SettingView.class, http -> config.show(http.find(NODE), http.name())));
    }

    private Action<ConfigView> change(Exchange http, ConfigChange body) {
        return config.change(http.find(NODE), body.toEdit(), http.expectedVersion(), http.requestContext());
    }
}
