package io.sluice.ops.cluster;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeVote;
import io.sluice.catalog.command.DrainNode;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.RemoveNode;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.QuorumStatus;
import io.sluice.config.Role;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.NodeView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a cluster's nodes, drains them and changes its voters, but never so that those who are left could not elect a
 * leader.
 */
public record NodeOps(
        CatalogStore catalog,
        LocalNode local,
        @Nullable Supplier<CompletableFuture<QuorumStatus>> quorumStatus,
        Context context)
        implements CatalogOps {

    /** It works without a leader too, which is when it is needed most. Each node is then asked whether it runs. */
    public Future<NodeView.Listing> list() {
        return asTheLeaderSees()
                .compose(nodes -> nodes.leader() != null || nodes.items().isEmpty()
                        ? Future.succeededFuture(nodes)
                        : askEach(nodes.warning()));
    }

    private Future<NodeView.Listing> askEach(@Nullable String warning) {
        Map<String, Node> members = catalog.current().members().collect(Collectors.toMap(Node::id, node -> node));
        return Answers.gather(
                        members.keySet(),
                        id -> local.call(
                                Objects.requireNonNull(members.get(id)),
                                LocalNode.SETTINGS,
                                new LocalNode.GetSettings(0, null)))
                .map(answers -> new NodeView.Listing(
                        views(node -> view(node, null, answers.given().containsKey(node.id()))), null, warning));
    }

    private Future<NodeView.Listing> asTheLeaderSees() {
        if (quorumStatus == null) {
            return Future.succeededFuture(new NodeView.Listing(List.of(), null, null));
        }
        return askLeader()
                .map(seen -> new NodeView.Listing(
                        views(node -> view(node, seen, null)), seen.leader().toString(), warning(seen)))
                .otherwise(failure ->
                        new NodeView.Listing(views(node -> view(node, null, null)), null, failure.getMessage()));
    }

    public Action<NodeView> changeVote(
            String name, boolean votes, @Nullable Long expectedVersion, RequestContext requestContext) {
        Node node = find(name);
        return act(new ChangeVote(node.id(), votes, expectedVersion, requestContext))
                .after(() -> askLeader().map(seen -> {
                    if (votes && !node.votes() && seen.find(node.id()) == null) {
                        throw refusal(node, "is not running. Start it, and then give it a vote.");
                    }
                    if (!votes) {
                        checkQuorumWithout(node, seen);
                    }
                    return seen;
                }))
                // A leader that has just lost its vote is handing over, and cannot be asked.
                .then(after -> askLeader().otherwiseEmpty().map(seen -> view(find(name), seen, null)));
    }

    /** Has its replicas moved to other nodes, or ends that. */
    public Action<NodeView> changeDrain(
            String name, boolean drains, @Nullable Long expectedVersion, RequestContext requestContext) {
        return act(new DrainNode(
                        find(name).id(),
                        drains ? Membership.Departure.DRAINING : null,
                        expectedVersion,
                        requestContext))
                .then(after -> askLeader().otherwiseEmpty().map(seen -> view(find(name), seen, null)));
    }

    /** A node that runs has its replicas moved first, and is forgotten when it has none and stops. */
    public Action<Catalog> remove(String name, RequestContext requestContext) {
        Node node = find(name);
        Future<QuorumStatus> settled = askLeader()
                .compose(seen -> seen.find(node.id()) == null
                        ? Future.succeededFuture(seen)
                        : context.owner()
                                .timer(QuorumStatus.PRESENT_FOR_MS)
                                .compose(later -> askLeader())); // it may have only just stopped
        return Action.later(settled.map(seen -> {
            checkQuorumWithout(node, seen);
            if (seen.find(node.id()) == null) {
                return act(new RemoveNode(node.id(), requestContext))
                        .losing(() -> Future.succeededFuture(losses(node)));
            }
            if (catalog.current().brokersOn(node.id()).findAny().isEmpty()
                    || node.member().condition() == Membership.Condition.STOPPING) {
                throw refusal(node, "is running. Stop it, and try again once it has stopped.");
            }
            return act(new DrainNode(node.id(), Membership.Departure.REMOVING, null, requestContext));
        }));
    }

    /** Picks one of the admin nodes that are running. Without a leader to ask, each must think itself the one. */
    public Future<Boolean> isFirstAdmin(String nodeId) {
        if (quorumStatus == null) {
            return Future.succeededFuture(true);
        }
        return askLeader()
                .map(seen -> catalog.current()
                        .members()
                        .filter(node -> node.member().roles().contains(Role.ADMIN) && seen.find(node.id()) != null)
                        .allMatch(node -> node.id().compareTo(nodeId) >= 0))
                .otherwise(true);
    }

    public Future<List<Alert>> alerts() {
        return asTheLeaderSees().map(nodes -> {
            List<Alert> alerts = new ArrayList<>();
            if (nodes.warning() != null) {
                alerts.add(
                        nodes.leader() == null
                                ? new Alert(Alert.Kind.NO_QUORUM, Alert.Severity.CRITICAL, null, nodes.warning())
                                : new Alert(Alert.Kind.VOTERS_AT_RISK, Alert.Severity.WARNING, null, nodes.warning()));
            }
            // A master raises this itself.
            nodes.items().stream()
                    .filter(node -> node.condition() == Membership.Condition.DISK_FULL
                            && node.masters().isEmpty())
                    .forEach(node -> alerts.add(new Alert(
                            Alert.Kind.DISK_FULL,
                            Alert.Severity.CRITICAL,
                            node.broker(),
                            "The disk of the node at %s is full, so it is the master of no broker. Free some space."
                                    .formatted(node.address()))));
            return alerts;
        });
    }

    private List<Effect> losses(Node node) {
        Catalog now = catalog.current();
        return now.brokersOn(node.id())
                .filter(broker -> !now.loads().of(broker.name()).hasOnlySystemTopics())
                .filter(broker -> broker.replicas().replicas().stream()
                        .noneMatch(each -> each.isMember() && !each.nodeId().equals(node.id())))
                .map(broker -> Effect.Kind.LAST_COPY.about(broker.name()))
                .toList();
    }

    private void checkQuorumWithout(Node leaving, QuorumStatus seen) {
        List<Long> left = catalog.current()
                .voters()
                .filter(voter -> !voter.id().equals(leaving.id()))
                .map(voter -> voter.member().incarnation())
                .toList();
        if (leaving.votes() && !left.isEmpty() && !seen.hasMajorityOf(left)) {
            throw refusal(leaving, "is needed: without it, too few voters would be running to elect a leader.");
        }
    }

    private Node find(String name) {
        return find(catalog.current().members(), name);
    }

    /** A broker's name will do only if one node has it. */
    public static Node find(Stream<Node> nodes, String name) {
        List<Node> called = nodes.filter(node -> node.isCalled(name)).distinct().toList();
        if (called.size() > 1) {
            List<Address> addresses =
                    called.stream().map(node -> node.member().address()).toList();
            throw ErrorCode.INVALID_REQUEST.exception(
                    Text.quote(name) + " has several nodes. Name one of " + addresses + ".");
        }
        return called.stream().findAny().orElseThrow(() -> Existing.noSuchNode(name));
    }

    Future<QuorumStatus> askLeader() {
        return quorumStatus == null
                ? Future.failedFuture(ErrorCode.INVALID_REQUEST.exception("This node is standalone."))
                : Future.fromCompletionStage(quorumStatus.get(), context);
    }

    private List<NodeView> views(Function<Node, NodeView> view) {
        return catalog.current()
                .members()
                .map(view)
                .sorted(Comparator.comparing(NodeView::address))
                .toList();
    }

    private NodeView view(Node node, @Nullable QuorumStatus seen, @Nullable Boolean answers) {
        List<Broker> held = catalog.current().brokersOn(node.id()).toList();
        QuorumStatus.Present present = seen == null ? null : seen.find(node.id());
        return new NodeView(
                node.member().address().toString(),
                node.id(),
                node.version(),
                node.member().roles(),
                node.broker(),
                node.member().zone(),
                held.stream().map(Broker::name).toList(),
                held.stream()
                        .filter(broker -> node.id().equals(broker.replicas().master()))
                        .map(Broker::name)
                        .toList(),
                node.member().condition(),
                node.member().departure(),
                vote(node.member(), seen),
                seen == null ? null : present != null,
                answers,
                present == null ? null : present.index());
    }

    private static NodeView.Vote vote(Membership member, @Nullable QuorumStatus seen) {
        if (!member.votes()) {
            return NodeView.Vote.NONE;
        }
        if (seen != null && !seen.voters().contains(member.incarnation())) {
            return NodeView.Vote.JOINING;
        }
        return seen != null && seen.leader().equals(member.address()) ? NodeView.Vote.LEADER : NodeView.Vote.VOTER;
    }

    private @Nullable String warning(QuorumStatus seen) {
        List<Node> voters = catalog.current().voters().toList();
        long absent =
                voters.stream().filter(voter -> seen.find(voter.id()) == null).count();
        if (absent > 0) {
            return "%s of the %s voters cannot be reached. Changes stop when half or more cannot."
                    .formatted(absent, voters.size());
        }
        return voters.size() % 2 == 1
                ? null
                : "%s voters survive no more failures than %s do. Add a vote, or take one away."
                        .formatted(voters.size(), voters.size() - 1);
    }

    private static SluiceException refusal(Node node, String reason) {
        return ErrorCode.INVALID_REQUEST.exception(
                "The node at " + node.member().address() + " " + reason);
    }
}
