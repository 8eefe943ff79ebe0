package io.sluice.ops.explain;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Role;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Deed;
import io.sluice.ops.view.Explanation;
import io.sluice.ops.view.Explanation.Finding;
import io.sluice.ops.view.Explanation.NameServer;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers an {@link Explanation}, from the catalog, the audit log and every name server. */
public record ExplainOps(
        CatalogStore catalog, RouteTable routes, AuditOps audit, LocalNode local, boolean isGuarded, Context context) {
    private static final int HISTORY = 10;

    /** Every user may ask, and a user or a group may have the same name as a topic. */
    private static final Set<AuditEntry.Action> ABOUT_TOPICS = EnumSet.of(
            AuditEntry.Action.CREATE_TOPIC,
            AuditEntry.Action.CHANGE_TOPIC,
            AuditEntry.Action.DELETE_TOPIC,
            AuditEntry.Action.REQUEST_TOPIC,
            AuditEntry.Action.APPROVE_REQUEST,
            AuditEntry.Action.REJECT_REQUEST,
            AuditEntry.Action.DELETE_REQUEST,
            AuditEntry.Action.REMOVE_QUEUES,
            AuditEntry.Action.DENY);

    /** {@code onlyBy} is the user whose own audit entries are all that the caller may see; null shows everyone's. */
    public Future<Explanation> explain(String name, @Nullable String onlyBy) {
        Future<List<AuditView>> history = audit.search(
                        new AuditOps.Filter(name, null, null, null, null), new Paging(null, HISTORY, null))
                .map(page -> page.items().stream()
                        .filter(entry -> ABOUT_TOPICS.contains(entry.action()))
                        .filter(entry ->
                                onlyBy == null || onlyBy.equals(entry.actor().split(" ", 2)[0]))
                        .toList());
        return nameServers(name)
                .compose(servers -> history.compose(
                        entries -> context.executeBlocking(() -> explain(name, servers, entries), false)));
    }

    private Explanation explain(String name, List<NameServer> servers, List<AuditView> history) {
        Catalog now = catalog.current();
        Topic topic = now.findTopic(name);
        List<Finding> findings;
        String summary;
        Topic ofGroup = GroupTopics.find(now, name);
        if (ofGroup != null) {
            summary = "It is part of %s, and has no record of its own.".formatted(ofGroup.createdBy());
            findings = List.of(new Finding(
                    Explanation.Aspect.ORIGIN, false, "It comes and goes with " + ofGroup.createdBy() + "."));
        } else if (topic == null) {
            Absence absence = new Absence(now, name);
            findings = withAccess(absence.findings(), history);
            summary = absence.summary(findings);
        } else {
            Existence existence = new Existence(now, topic, routes.route(name));
            findings = withAccess(existence.findings(), history);
            summary = existence.summary();
        }
        return new Explanation(
                name,
                topic != null || ofGroup != null,
                summary,
                findings,
                firstSend(now, name),
                agree(servers),
                servers,
                history);
    }

    static boolean agree(List<NameServer> servers) {
        long answers = servers.stream()
                .filter(server -> server.error() == null)
                .map(server -> Optional.ofNullable(server.route()))
                .distinct()
                .count();
        return answers <= 1;
    }

    private List<Finding> withAccess(List<Finding> others, List<AuditView> history) {
        AuditView latest = history.isEmpty() ? null : history.get(0);
        String denial = isGuarded && latest != null && latest.action() == AuditEntry.Action.DENY
                ? " Last denied: " + latest.summary()
                : "";
        String text = isGuarded
                ? "A sender needs the right to publish to it, and for a first send also to create it."
                : "There is no access control: any client that reaches a broker may send.";
        Finding access = new Finding(Explanation.Aspect.ACCESS, !denial.isEmpty(), text + denial);
        return Stream.concat(others.stream(), Stream.of(access)).toList();
    }

    private static @Nullable Deed firstSend(Catalog now, String name) {
        TopicRequest request = now.governance().requests().get(name);
        if (request != null && request.firstSend()) {
            return Deed.of(request.filed());
        }
        Topic topic = now.findTopic(name);
        return topic == null || topic.origin() != Topic.Origin.AUTOMATIC
                ? null
                : Deed.of(new RequestContext(topic.createdBy(), topic.creation().address(), topic.createdAtMs(), ""));
    }

    private Future<List<NameServer>> nameServers(String topic) {
        Catalog now = catalog.current();
        Node own = local.node();
        Stream<Node> servers = own.membership() == null
                ? Stream.of(own)
                : now.members().filter(node -> node.member().roles().contains(Role.NAMESRV));
        return Future.all(servers.sorted(Comparator.comparing(Node::name))
                        .map(node -> ask(node, topic))
                        .toList())
                .map(all -> all.list());
    }

    private Future<NameServer> ask(Node node, String topic) {
        return local.call(node, LocalNode.ROUTE, new LocalNode.GetRoute(topic))
                .map(answer -> new NameServer(node.name(), answer.route(), null))
                .otherwise(failure -> new NameServer(node.name(), null, failure.getMessage()));
    }
}
