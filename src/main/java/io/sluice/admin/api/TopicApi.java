package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.MEMBER;
import static io.sluice.admin.http.RoutePermission.TOPIC_ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TopicChange;
import io.sluice.admin.body.TopicShare;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.command.ChangeTopic;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.PlaceTopic;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.common.Profile;
import io.sluice.ops.common.Action;
import io.sluice.ops.explain.ExplainOps;
import io.sluice.ops.topic.TopicFilter;
import io.sluice.ops.topic.TopicOps;
import io.sluice.ops.view.Explanation;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicView;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints for topics and their routes. */
record TopicApi(TopicOps topics, ExplainOps explain, Budget budget) {
    static final String TOPICS = Endpoint.API + "/topics";
    static final String TOPIC = TOPICS + "/:name";

    static final Parameter<String> OWNER_SEARCH =
            Parameter.text("ownerSearch", "Only those with this text in an owner's name, in either case.");
    private static final String SHARE = TOPIC + "/brokers/:broker";
    private static final Parameter<Boolean> FORCE = Parameter.flag("force", "Even if groups subscribe to it.");
    private static final Parameter<Boolean> BLOCK =
            Parameter.flag("block", "Leave a rule that refuses first sends to it.");
    private static final Parameter<Topic.Origin> ORIGIN =
            Parameter.oneOf("origin", "Only those with this origin.", Topic.Origin.class);
    private static final Parameter<Boolean> SYSTEM = Parameter.truth("system", "Only the system's, or only users'.");
    private static final Parameter<String> BROKER = Parameter.text("broker", "Only those on this broker.");
    private static final Parameter<Boolean> WILD =
            Parameter.truth("wild", "Only those outside the baseline, or the rest.");
    private static final Parameter<TopicFilter.Order> SORT = Parameter.oneOf(
                    "sort", "By name, or from the newest or the largest down.", TopicFilter.Order.class)
            .orElse("name");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(TOPICS, USER, "Lists topics.")
                        .taking(
                                Parameter.SEARCH,
                                ORIGIN,
                                SYSTEM,
                                Parameter.OWNER,
                                OWNER_SEARCH,
                                Parameter.LABEL,
                                BROKER,
                                WILD,
                                SORT)
                        .listing(TopicView.class, this::list),
                Endpoint.post(TOPICS, MEMBER, "Creates a topic.")
                        .accepting(NewTopic.class, budget)
                        .creating(TopicView.class, TopicView::name, this::create),
                Endpoint.get(TOPIC, USER, "Shows a topic, with each queue's offsets.")
                        .answering(TopicView.class, http -> topics.show(http.name())),
                Endpoint.patch(TOPIC, TOPIC_ADMIN, "Changes a topic, or the template TBW102.")
                        .conditional()
                        .accepting(TopicChange.class, budget)
                        .changing(TopicView.class, this::change),
                Endpoint.delete(TOPIC, TOPIC_ADMIN, "Deletes a topic, its messages and its groups' offsets.")
                        .taking(FORCE, BLOCK)
                        .conditional()
                        .deleting(this::delete),
                Endpoint.put(SHARE, TOPIC_ADMIN, "Extends a topic to a broker, or resizes it there.")
                        .conditional()
                        .accepting(TopicShare.class, budget)
                        .changing(TopicView.class, (http, body) -> place(http, body.toEdit())),
                Endpoint.delete(SHARE, TOPIC_ADMIN, "Begins to take a topic off a broker.")
                        .taking(Parameter.REASON)
                        .conditional()
                        .changing(TopicView.class, (http, none) -> place(http, null)),
                Endpoint.get(TOPIC + "/route", USER, "Shows the route as clients get it.")
                        .answering(RouteView.class, http -> topics.route(http.name())),
                Endpoint.get(TOPIC + "/explanation", USER, "Says why a topic is as it is, or why there is none.")
                        .answering(Explanation.class, this::explain));
    }

    private Future<Explanation> explain(Exchange http) {
        SecurityContext security = http.security();
        boolean seesAll = security.meets(RequiredPermission.Rank.VIEWER)
                || security.meets(RequiredPermission.topic(Right.ADMINISTER, http.name()));
        return explain.explain(http.name(), seesAll ? null : security.name());
    }

    private Future<Page<TopicView>> list(Exchange http) {
        TopicFilter filter = new TopicFilter(
                http.find(ORIGIN),
                http.find(SYSTEM),
                http.find(Parameter.OWNER),
                http.find(OWNER_SEARCH),
                http.find(Parameter.LABEL),
                http.find(BROKER),
                http.find(WILD),
                http.get(SORT));
        return topics.list(filter, http.paging());
    }

    /** The route admits any member, since the name and the owners are in the body. */
    private Action<TopicView> create(Exchange http, NewTopic body) {
        TopicChange given = body.values();
        http.security()
                .check(RequiredPermission.toCreate(
                        Grant.Kind.TOPIC,
                        body.checkedName(),
                        given.values().settings().find(Profile.OWNERS)));
        return topics.applyAndShow(
                body.name(),
                new CreateTopic(body.name(), given.toEdit(), given.toPlacing(), false, http.requestContext()));
    }

    private Action<TopicView> change(Exchange http, TopicChange body) {
        return topics.applyAndShow(
                http.name(),
                new ChangeTopic(
                        http.name(), body.toEdit(), body.toPlacing(), http.expectedVersion(), http.requestContext()));
    }

    private Action<Catalog> delete(Exchange http) {
        return topics.delete(new DeleteTopic(
                http.name(), http.get(FORCE), http.get(BLOCK), http.expectedVersion(), http.requestContext()));
    }

    private Action<TopicView> place(Exchange http, @Nullable TopicEdit values) {
        return topics.applyAndShow(
                http.name(),
                new PlaceTopic(
                        http.name(), http.path("broker"), values, http.expectedVersion(), http.requestContext()));
    }
}
