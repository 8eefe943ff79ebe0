package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.broker.api.Client;
import io.sluice.broker.client.Clients;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.view.ClientView;
import io.vertx.core.Future;
import java.util.List;

/** The endpoint for connected clients. */
record ClientApi(ClientOps clients) {
    private static final Parameter<String> BROKER = Parameter.text("broker", "Only those connected to this broker.");
    private static final Parameter<Client.Kind> KIND =
            Parameter.oneOf("kind", "Only those of this kind.", Client.Kind.class);
    private static final Parameter<String> GROUP =
            Parameter.text("group", "Only those that produce or consume for this group.");
    private static final Parameter<String> TEXT =
            Parameter.text("q", "Only those with this text in their id or address.");

    List<Endpoint> endpoints() {
        return List.of(Endpoint.get(Endpoint.API + "/clients", VIEWER, "Lists the connections to the brokers.")
                .taking(BROKER, KIND, GROUP, TEXT, Parameter.LIMIT, Parameter.CURSOR)
                .answering(ClientView.Listing.class, this::list));
    }

    private Future<ClientView.Listing> list(Exchange http) {
        return clients.list(
                http.find(BROKER),
                new Clients.Filter(http.find(KIND), http.find(GROUP), http.find(TEXT)),
                http.paging());
    }
}
