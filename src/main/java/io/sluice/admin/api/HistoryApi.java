package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Declaration;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.ops.stats.HistoryOps;
import io.sluice.ops.view.HistoryView;
import io.sluice.ops.view.LagHistory;
import java.time.Instant;
import java.util.List;

/** The endpoints for the last hour's stats. */
record HistoryApi(HistoryOps history, Budget budget) {
    private static final Parameter<String> BROKER = Parameter.text("broker", "Only this broker's.");
    private static final Parameter<Instant> FROM = Parameter.time("from", "Only the points at this time or later.");

    List<Endpoint> endpoints() {
        return List.of(
                look(Endpoint.API, "Shows the last hour's rates, latency, backlog and disk.")
                        .taking(BROKER)
                        .answering(HistoryView.class, http -> history.ofBrokers(http.find(BROKER), fromMs(http))),
                look(GroupApi.GROUP, "Shows a group's lag over the last hour.")
                        .answering(LagHistory.class, http -> history.ofGroup(http.name(), fromMs(http))));
    }

    private Declaration<Void> look(String owner, String summary) {
        return Endpoint.get(owner + "/history", USER, summary).taking(FROM).reserving(budget, MessageApi.READ_BYTES);
    }

    private static long fromMs(Exchange http) {
        Instant from = http.find(FROM);
        return from == null ? 0 : from.toEpochMilli();
    }
}
