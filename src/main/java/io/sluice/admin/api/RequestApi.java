package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.MEMBER;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.NewRequest;
import io.sluice.admin.body.Reason;
import io.sluice.admin.body.TopicChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.ApproveRequest;
import io.sluice.catalog.command.DeleteRequest;
import io.sluice.catalog.command.RejectRequest;
import io.sluice.ops.common.Action;
import io.sluice.ops.topic.RequestOps;
import io.sluice.ops.topic.TopicOps;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RequestView;
import io.sluice.ops.view.TopicView;
import java.util.List;

/** The endpoints for topic requests. Each has the name of its topic. */
record RequestApi(RequestOps requests, TopicOps topics, Budget budget) {
    private static final String REQUESTS = Endpoint.API + "/topic-requests";
    private static final String REQUEST = REQUESTS + "/:name";
    private static final Parameter<TopicRequest.Status> STATUS =
            Parameter.oneOf("status", "Only those in this state.", TopicRequest.Status.class);

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(REQUESTS, USER, "Lists requests for topics.")
                        .taking(Parameter.SEARCH, STATUS)
                        .showingPage(RequestView.class, this::list),
                Endpoint.post(REQUESTS, MEMBER, "Asks for a topic.")
                        .accepting(NewRequest.class, budget)
                        .creating(
                                RequestView.class,
                                RequestView::name,
                                (http, body) ->
                                        requests.applyAndShow(body.name(), body.toCommand(http.requestContext()))),
                Endpoint.get(REQUEST, USER, "Shows a request.")
                        .showing(RequestView.class, http -> requests.show(http.name())),
                Endpoint.delete(REQUEST, ADMIN, "Forgets a request.")
                        .conditional()
                        .deleting(http -> requests.act(
                                new DeleteRequest(http.name(), http.expectedVersion(), http.requestContext()))),
                Endpoint.post(REQUEST + "/approve", ADMIN, "Creates the topic that was asked for.")
                        .conditional()
                        .accepting(TopicChange.class, budget)
                        .changing(TopicView.class, this::approve),
                Endpoint.post(
                                REQUEST + "/reject",
                                ADMIN,
                                "Rejects a request. It needs a reason, which senders are told.")
                        .conditional()
                        .accepting(Reason.class, budget)
                        .changing(RequestView.class, this::reject));
    }

    private Page<RequestView> list(Exchange http) {
        return requests.list(http.find(STATUS), http.paging());
    }

    private Action<TopicView> approve(Exchange http, TopicChange body) {
        return topics.applyAndShow(
                http.name(),
                new ApproveRequest(
                        http.name(), body.toEdit(), body.toPlacing(), http.expectedVersion(), http.requestContext()));
    }

    private Action<RequestView> reject(Exchange http, Reason body) {
        return requests.applyAndShow(
                http.name(), new RejectRequest(http.name(), http.expectedVersion(), http.requestContext()));
    }
}
