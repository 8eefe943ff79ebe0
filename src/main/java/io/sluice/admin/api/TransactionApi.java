package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.TransactionChoice;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.ops.message.TransactionOps;
import io.sluice.ops.view.TransactionView;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints for pending transactions. */
record TransactionApi(TransactionOps transactions, Budget changes, Budget reads) {
    private static final String TRANSACTIONS = Endpoint.API + "/transactions";
    private static final Parameter<String> GROUP = Parameter.text("group", "Only this producer group's.");
    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only those for this topic.");
    private static final Parameter<Boolean> STUCK = Parameter.flag("stuck", "Only those that wait for an operator.");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(TRANSACTIONS, VIEWER, "Lists the pending transactions, oldest first.")
                        .taking(GROUP, TOPIC, STUCK, Parameter.LIMIT, Parameter.CURSOR)
                        .reserving(reads, MessageApi.READ_BYTES)
                        .answering(TransactionView.Listing.class, this::list),
                settling("/commit", "Commits transactions, so that their messages are delivered.", true),
                settling("/roll-back", "Rolls transactions back.", false),
                Endpoint.get(TRANSACTIONS + "/:id", ADMIN, "Shows a pending transaction, with its message.")
                        .taking(Parameter.ENCODING)
                        .reserving(reads, MessageApi.READ_BYTES)
                        .answering(
                                TransactionView.class,
                                http -> transactions.show(http.path("id"), http.get(Parameter.ENCODING))));
    }

    private Future<TransactionView.Listing> list(Exchange http) {
        return transactions.list(
                new TransactionOps.Filter(http.find(GROUP), http.find(TOPIC), http.get(STUCK)), http.paging());
    }

    private Endpoint settling(String path, String summary, boolean commit) {
        return Endpoint.post(TRANSACTIONS + path, ADMIN, summary)
                .accepting(TransactionChoice.class, changes)
                .changing(
                        TransactionView.Settled.class,
                        (http, body) ->
                                transactions.settle(body.toFilter(), body.checkedIds(), commit, http.requestContext()));
    }
}
