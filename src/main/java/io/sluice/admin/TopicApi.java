package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.PATCH;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TopicChange;
import io.sluice.admin.body.TopicShare;
import io.sluice.catalog.Cause;
import io.sluice.ops.TopicOps;
import io.sluice.ops.view.TopicView;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.List;

/** The endpoints for topics and their routes. */
record TopicApi(TopicOps topics, Budget budget) {
    static final String TOPICS = Endpoint.API + "/topics";
    static final String TOPIC = TOPICS + "/:name";

    private static final String SHARE = TOPIC + "/brokers/:broker";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(GET, TOPICS, this::list).taking(Query.PAGING),
                Endpoint.of(POST, TOPICS, this::create),
                Endpoint.of(GET, TOPIC, this::show),
                Endpoint.of(PATCH, TOPIC, this::change),
                Endpoint.of(DELETE, TOPIC, this::delete).taking(List.of("force", "reason")),
                Endpoint.of(PUT, SHARE, this::place),
                Endpoint.of(DELETE, SHARE, this::withdraw).taking(List.of("reason")),
                Endpoint.of(GET, TOPIC + "/route", http -> http.answer(topics.route(http.name()))));
    }

    private Future<Void> list(Exchange http) {
        return http.answer(topics.list(http.query().paging()));
    }

    private Future<Void> show(Exchange http) {
        return topics.show(http.name()).compose(topic -> answer(http, topic));
    }

    private Future<Void> create(Exchange http) {
        return http.smallBody(budget, NewTopic.class)
                .compose(body -> topics.create(
                        body.checkedName(),
                        body.values().toEdit(),
                        body.values().toPlacing(),
                        http.cause(body.reason())))
                .compose(topic -> {
                    http.response()
                            .setStatusCode(HttpResponseStatus.CREATED.code())
                            .putHeader(HttpHeaders.LOCATION, TOPICS + "/" + URLEncoder.encode(topic.name(), UTF_8));
                    return answer(http, topic);
                });
    }

    private Future<Void> change(Exchange http) {
        Long version = http.expectedVersion();
        return http.smallBody(budget, TopicChange.class)
                .compose(body ->
                        topics.change(http.name(), body.toEdit(), body.toPlacing(), version, http.cause(body.reason())))
                .compose(topic -> answer(http, topic));
    }

    private Future<Void> delete(Exchange http) {
        String reason = http.query().text("reason");
        return topics.delete(http.name(), http.query().flag("force"), http.expectedVersion(), http.cause(reason))
                .compose(deleted -> http.answerNothing());
    }

    private Future<Void> place(Exchange http) {
        Long version = http.expectedVersion();
        return http.smallBody(budget, TopicShare.class)
                .compose(body -> topics.place(
                        http.name(), http.path("broker"), body.toEdit(), version, http.cause(body.reason())))
                .compose(topic -> answer(http, topic));
    }

    private Future<Void> withdraw(Exchange http) {
        Cause cause = http.cause(http.query().text("reason"));
        return topics.place(http.name(), http.path("broker"), null, http.expectedVersion(), cause)
                .compose(topic -> answer(http, topic));
    }

    private static Future<Void> answer(Exchange http, TopicView topic) {
        return http.answer(topic, topic.version());
    }
}
