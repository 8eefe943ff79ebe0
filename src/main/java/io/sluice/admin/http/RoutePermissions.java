package io.sluice.admin.http;

import io.sluice.catalog.access.Right;
import io.sluice.model.Names;
import io.sluice.security.RequiredPermission;
import java.util.List;
import java.util.Set;

/** What each route of the HTTP API needs. One that is not here is refused to everyone. */
final class RoutePermissions {
    /** Health, the pages and the API's description tell nothing of the cluster. */
    private static final Set<String> PUBLIC = Set.of(
            "GET /",
            "GET /console/*",
            "GET /console/lib/lit-html/*",
            "GET /console/lib/uplot/*",
            "GET /docs",
            "GET /docs/start.js",
            "GET /docs/swagger-ui.css",
            "GET /docs/swagger-ui-bundle.js",
            "GET /openapi.json",
            "GET /openapi.yaml",
            "GET /api/v1",
            "GET /health/live",
            "GET /health/ready",
            "GET session",
            "POST session",
            "DELETE session");

    private RoutePermissions() {}

    static boolean isPublic(Contract contract) {
        return PUBLIC.contains(routeOf(contract));
    }

    static List<RequiredPermission> of(Contract contract, Exchange http) {
        String route = routeOf(contract).replace("groups/{name}/subscriptions/{topic}", "SUBSCRIPTION");
        return switch (route) {
            case "POST topics/{name}/messages", "POST topics/{name}/batches" ->
                // Only a broker's port marks a trace with the user that wrote it.
                http.name().equals(Names.TRACES)
                        ? List.of(RequiredPermission.Rank.ADMIN)
                        : RequiredPermission.toSend(http.visitor().catalog(), http.name());
            case "POST SUBSCRIPTION/receive",
                    "POST SUBSCRIPTION/ack",
                    "POST SUBSCRIPTION/nack",
                    "POST SUBSCRIPTION/extend" -> RequiredPermission.toConsume(http.name(), http.path("topic"));
            case "PUT SUBSCRIPTION" -> RequiredPermission.toSubscribe(http.name(), http.path("topic"));
            case "POST topics/{name}/send-token" -> RequiredPermission.toMakeSendToken(http.name());
            case "GET groups/{name}/dead-letters" -> toListDeadLetters(http);
            default -> List.of(one(route, http));
        };
    }

    private static RequiredPermission one(String route, Exchange http) {
        return switch (route) {
            case "GET topics",
                    "GET topics/{name}",
                    "GET topics/{name}/route",
                    "GET topics/{name}/explanation",
                    "GET groups",
                    "GET backlogs",
                    "GET groups/{name}",
                    "GET groups/{name}/members",
                    "GET groups/{name}/lag",
                    "GET groups/{name}/history",
                    "GET groups/{name}/rebalances",
                    "GET SUBSCRIPTION",
                    "GET brokers",
                    "GET brokers/{name}",
                    "GET nodes",
                    "GET history",
                    "GET removals",
                    "GET alerts",
                    "GET rules",
                    "GET rules/{name}",
                    "GET templates",
                    "GET templates/{name}",
                    "GET limits",
                    "GET quotas",
                    "GET baseline",
                    "GET baseline/names",
                    "GET topic-requests",
                    "GET topic-requests/{name}" -> RequiredPermission.Rank.USER;
            case "GET topics/{name}/messages", "GET topics/{name}/search", "GET topics/{name}/tail" ->
                RequiredPermission.topic(Right.CONSUME, http.name());
            case "POST topics/{name}/recall" -> RequiredPermission.topic(Right.PUBLISH, http.name());
            case "GET groups/{name}/dead-letters/{id}" -> new RequiredPermission.CopiesOf(http.name(), true);
            // A topic or a group is checked again for the name in its body.
            case "POST topics", "POST groups", "POST topic-requests" -> RequiredPermission.Rank.MEMBER;
            case "PUT users/{name}/password" ->
                isOwn(http) ? RequiredPermission.Rank.USER : RequiredPermission.Rank.ADMIN;
            case "PATCH topics/{name}",
                    "DELETE topics/{name}",
                    "PUT topics/{name}/brokers/{broker}",
                    "DELETE topics/{name}/brokers/{broker}",
                    "DELETE topics/{name}/send-token" -> RequiredPermission.topic(Right.ADMINISTER, http.name());
            case "PATCH groups/{name}",
                    "DELETE groups/{name}",
                    "POST groups/{name}/rebalance",
                    "POST groups/{name}/evict",
                    "POST groups/{name}/dead-letters/resend",
                    "POST groups/{name}/dead-letters/discard",
                    "PATCH SUBSCRIPTION",
                    "DELETE SUBSCRIPTION",
                    "POST SUBSCRIPTION/pause",
                    "POST SUBSCRIPTION/resume",
                    "POST SUBSCRIPTION/reset" -> RequiredPermission.group(Right.ADMINISTER, http.name());
            case "GET users/{name}" -> isOwn(http) ? RequiredPermission.Rank.USER : RequiredPermission.Rank.VIEWER;
            case "GET users",
                    "GET audit",
                    "GET trace",
                    "GET transactions",
                    "GET clients",
                    "GET config",
                    "GET config/{name}",
                    "GET alerting",
                    "GET manifest",
                    "GET rebalance",
                    "GET /metrics" -> RequiredPermission.Rank.VIEWER;
            case "POST users",
                    "PATCH users/{name}",
                    "DELETE users/{name}",
                    "POST users/{name}/tokens",
                    "DELETE users/{name}/tokens/{id}",
                    "PUT quotas/{name}",
                    "DELETE quotas/{name}",
                    "PATCH brokers/{name}",
                    "DELETE brokers/{name}",
                    "POST brokers/{name}/drain",
                    "POST brokers/{name}/handover",
                    "POST brokers/{name}/elect",
                    "PATCH nodes/{name}",
                    "DELETE nodes/{name}",
                    "GET transactions/{id}",
                    "POST transactions/commit",
                    "POST transactions/roll-back",
                    "POST removals/force",
                    "POST rebalance",
                    "PUT rules/{name}",
                    "DELETE rules/{name}",
                    "PUT templates/{name}",
                    "DELETE templates/{name}",
                    "PATCH limits",
                    "DELETE topic-requests/{name}",
                    "POST topic-requests/{name}/approve",
                    "POST topic-requests/{name}/reject",
                    "PUT baseline",
                    "PATCH baseline",
                    "POST manifest/apply",
                    "PATCH alerting",
                    "PATCH config" -> RequiredPermission.Rank.ADMIN;
            default -> throw RequiredPermission.withoutRule(route);
        };
    }

    private static List<RequiredPermission> toListDeadLetters(Exchange http) {
        String topic = http.query().find(Parameter.DEAD_LETTERS_TOPIC);
        return topic == null
                ? List.of(new RequiredPermission.CopiesOf(http.name(), true))
                : RequiredPermission.toConsume(http.name(), topic);
    }

    private static boolean isOwn(Exchange http) {
        return http.name().equals(http.visitor().name());
    }

    private static String routeOf(Contract contract) {
        return contract.title().replace(Endpoint.API + "/", "");
    }
}
