package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.BrokerChange;
import io.sluice.admin.body.Drain;
import io.sluice.admin.body.ForcedElection;
import io.sluice.admin.body.Handover;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.command.ChangeBroker;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.cluster.MasterOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.view.BrokerView;
import java.util.List;

/** The endpoints for brokers. */
record BrokerApi(BrokerOps brokers, MasterOps masters, Budget budget) {
    private static final String BROKERS = Endpoint.API + "/brokers";
    private static final String BROKER = BROKERS + "/:name";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(BROKERS, USER, "Lists brokers.")
                        .taking(Parameter.SEARCH)
                        .listing(BrokerView.class, http -> brokers.list(http.paging())),
                Endpoint.get(BROKER, USER, "Shows a broker.")
                        .answering(BrokerView.class, http -> brokers.show(http.name())),
                Endpoint.patch(BROKER, ADMIN, "Sets a broker's kind or mode.")
                        .conditional()
                        .accepting(BrokerChange.class, budget)
                        .changing(BrokerView.class, this::change),
                Endpoint.delete(BROKER, ADMIN, "Removes a broker that is stopped and holds no queues.")
                        .deleting(http -> brokers.remove(http.name(), http.requestContext())),
                Endpoint.post(BROKER + "/drain", ADMIN, "Begins to move all of a broker's queues to others.")
                        .accepting(Drain.class, budget)
                        .changing(
                                BrokerView.class,
                                (http, body) -> brokers.drain(http.name(), body.checkedTo(), http.requestContext())),
                Endpoint.post(BROKER + "/handover", ADMIN, "Makes another replica that is in sync the master.")
                        .accepting(Handover.class, budget)
                        .changing(
                                BrokerView.class,
                                (http, body) -> masters.handOver(http.name(), body.to(), http.requestContext())),
                Endpoint.post(BROKER + "/elect", ADMIN, "Makes a replica the master, though it may lack messages.")
                        .accepting(ForcedElection.class, budget)
                        .changing(
                                BrokerView.class,
                                (http, body) -> masters.force(http.name(), body.node(), http.requestContext())));
    }

    private Action<BrokerView> change(Exchange http, BrokerChange body) {
        return brokers.change(
                new ChangeBroker(http.name(), body.kind(), body.mode(), http.expectedVersion(), http.requestContext()));
    }
}
