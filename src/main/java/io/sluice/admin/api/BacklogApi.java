package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.ops.group.BacklogOps;
import io.sluice.ops.group.GroupOps;
import io.sluice.ops.view.BacklogView;
import io.sluice.ops.view.Page;
import io.vertx.core.Future;
import java.util.List;

/** The endpoint for the stats of all groups. */
record BacklogApi(BacklogOps backlogs, Budget budget) {
    private static final Parameter<BacklogOps.Order> SORT = Parameter.oneOf(
                    "sort", "By name, or from the largest down.", BacklogOps.Order.class)
            .orElse("backlog");

    List<Endpoint> endpoints() {
        return List.of(Endpoint.get(Endpoint.API + "/backlogs", USER, "Lists groups with their lag and their rate.")
                .taking(Parameter.SEARCH, Parameter.OWNER, TopicApi.OWNER_SEARCH, Parameter.LABEL, SORT)
                .reserving(budget, MessageApi.READ_BYTES)
                .listing(BacklogView.class, this::list));
    }

    private Future<Page<BacklogView>> list(Exchange http) {
        return backlogs.list(
                new GroupOps.Filter(null, http.find(Parameter.OWNER), http.find(Parameter.LABEL)),
                http.find(TopicApi.OWNER_SEARCH),
                http.get(SORT),
                http.paging(),
                GroupApi.showsUrl(http));
    }
}
