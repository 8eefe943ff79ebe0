package io.sluice.admin;

import io.sluice.admin.body.LetterChoice;
import io.sluice.ops.DeadLetterOps;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The endpoints for a group's dead letters. */
record DeadLetterApi(DeadLetterOps letters, Budget changes, Budget reads) {
    private static final String LETTERS = Endpoint.API + "/groups/:name/dead-letters";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(HttpMethod.GET, LETTERS, this::list)
                        .taking(List.of("topic", "limit", "cursor", "encoding")),
                Endpoint.of(HttpMethod.POST, LETTERS + "/resend", http -> settle(http, true)),
                Endpoint.of(HttpMethod.POST, LETTERS + "/discard", http -> settle(http, false)),
                Endpoint.of(HttpMethod.GET, LETTERS + "/:id", this::show).taking(List.of("encoding")));
    }

    private Future<Void> list(Exchange http) {
        Query query = http.query();
        return http.reserve(reads, MessageApi.READ_BYTES)
                .compose(reserved -> letters.list(http.name(), query.text("topic"), query.paging(), query.encoding()))
                .compose(http::answer);
    }

    private Future<Void> show(Exchange http) {
        return http.reserve(reads, MessageApi.READ_BYTES)
                .compose(reserved ->
                        letters.show(http.name(), http.path("id"), http.query().encoding()))
                .compose(http::answer);
    }

    private Future<Void> settle(Exchange http, boolean resend) {
        return http.smallBody(changes, LetterChoice.class)
                .compose(body ->
                        letters.settle(http.name(), body.topic(), body.checkedIds(), resend, http.cause(body.reason())))
                .compose(http::answer);
    }
}
