package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.broker.find.Lookup;
import io.sluice.ops.message.TraceOps;
import io.sluice.ops.view.TraceView;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;

/** The endpoint for a message's trace. */
record TraceApi(TraceOps traces, Budget reads) {
    private static final Parameter<String> ID = Parameter.text("id", "A message's id, as in its receipt.");
    private static final Parameter<String> KEY = Parameter.text("key", "In place of an id: a key, or one word of it.");
    private static final Parameter<String> TOPIC =
            Parameter.text("topic", "Only this topic's. It is needed if the sender does not report.");

    List<Endpoint> endpoints() {
        return List.of(Endpoint.get(Endpoint.API + "/trace", VIEWER, "Shows what happened to a message, oldest first.")
                .taking(ID, KEY, TOPIC)
                .reserving(reads, MessageApi.READ_BYTES)
                .answering(TraceView.class, this::trace));
    }

    private Future<TraceView> trace(Exchange http) {
        String id = http.find(ID);
        String key = http.find(KEY);
        String text = id != null ? id : key;
        if (text == null || text.isBlank() || (id != null && key != null)) {
            throw new BadField("id", "Give either an 'id' or a 'key'.");
        }
        // Clients report an id in upper case, and it is found in their reports as a key.
        String wanted = id != null && id.matches("[0-9a-fA-F]{32,}") ? id.toUpperCase(Locale.ROOT) : text;
        return traces.trace(id != null ? Lookup.By.ID : Lookup.By.KEY, wanted, http.find(TOPIC));
    }
}
