package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.GROUP_ADMIN;

import io.sluice.admin.body.LetterChoice;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.ops.common.Action;
import io.sluice.ops.group.DeadLetterOps;
import io.sluice.ops.view.DeadLetterView;
import io.sluice.security.RequiredPermission;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints for a group's dead letters. */
record DeadLetterApi(DeadLetterOps letters, Budget changes, Budget reads) {
    private static final String LETTERS = GroupApi.GROUP + "/dead-letters";
    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only those from this topic.");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(LETTERS, DeadLetterApi::toList, "Lists a group's dead letters.")
                        .taking(TOPIC, Parameter.LIMIT, Parameter.CURSOR, Parameter.ENCODING)
                        .reserving(reads, MessageApi.READ_BYTES)
                        .answering(DeadLetterView.Listing.class, this::list),
                settling("/resend", "Gives dead letters back to their group alone.", true),
                settling("/discard", "Discards dead letters.", false),
                Endpoint.get(LETTERS + "/:id", DeadLetterApi::toReadAll, "Shows a dead letter.")
                        .taking(Parameter.ENCODING)
                        .reserving(reads, MessageApi.READ_BYTES)
                        .answering(DeadLetterView.class, this::show));
    }

    private Future<DeadLetterView.Listing> list(Exchange http) {
        return letters.list(http.name(), http.find(TOPIC), http.paging(), http.get(Parameter.ENCODING));
    }

    private Future<DeadLetterView> show(Exchange http) {
        return letters.show(http.name(), http.path("id"), http.get(Parameter.ENCODING));
    }

    private Endpoint settling(String path, String summary, boolean resend) {
        return Endpoint.post(LETTERS + path, GROUP_ADMIN, summary)
                .accepting(LetterChoice.class, changes)
                .changing(DeadLetterView.Settled.class, (http, body) -> settle(http, body, resend));
    }

    private Action<DeadLetterView.Settled> settle(Exchange http, LetterChoice body, boolean resend) {
        return letters.settle(http.name(), body.topic(), body.checkedIds(), resend, http.requestContext());
    }

    private static List<RequiredPermission> toList(Exchange http) {
        String topic = http.find(TOPIC);
        return topic == null ? toReadAll(http) : RequiredPermission.toConsume(http.name(), topic);
    }

    private static List<RequiredPermission> toReadAll(Exchange http) {
        return List.of(new RequiredPermission.CopiesOf(http.name(), true));
    }
}
