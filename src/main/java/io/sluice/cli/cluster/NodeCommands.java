package io.sluice.cli.cluster;

import io.sluice.admin.body.Json;
import io.sluice.admin.body.NodeChange;
import io.sluice.catalog.Membership;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Text;
import io.sluice.ops.view.NodeView;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "List a cluster's nodes, change their votes, and drain or remove them.",
        footer = """

        NODE is a node's broker name, the HOST:PORT of its clusterPort, or its id.

        Examples:
          sluice node list
          sluice node vote broker-d
          sluice node unvote 10.0.0.3:5701
          sluice node drain broker-d
          sluice node undrain broker-d
          sluice node remove broker-c --reason 'disk failed'\
        """)
public final class NodeCommands {
    @Command(name = "list", description = "List all nodes, with their votes and replicas.")
    void list(@Mixin AdminOptions admin) {
        admin.show("/nodes", NodeView.Listing.class, NodeCommands::print);
    }

    @Command(name = "vote", description = "Give a running node a vote on the catalog.")
    void vote(@Parameters(paramLabel = "NODE") String name, @Mixin ChangeOptions admin) {
        change(name, new NodeChange(true, null, admin.reason()), admin);
    }

    @Command(name = "unvote", description = "Take a node's vote away. It goes on serving.")
    void unvote(@Parameters(paramLabel = "NODE") String name, @Mixin ChangeOptions admin) {
        change(name, new NodeChange(false, null, admin.reason()), admin);
    }

    @Command(name = "drain", description = "Move a node's replicas to other nodes.")
    void drain(@Parameters(paramLabel = "NODE") String name, @Mixin ChangeOptions admin) {
        change(name, new NodeChange(null, true, admin.reason()), admin);
    }

    @Command(name = "undrain", description = "Let a drained node hold replicas again.")
    void undrain(@Parameters(paramLabel = "NODE") String name, @Mixin ChangeOptions admin) {
        change(name, new NodeChange(null, false, admin.reason()), admin);
    }

    @Command(name = "remove", description = "Forget a node for good. One that runs is drained first.")
    void remove(@Parameters(paramLabel = "NODE") String name, @Mixin Confirmation yes, @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.delete(path(name), admin.reason());
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Remove the node " + Text.quote(name) + " from its cluster for good?",
                "Removing a node cannot be undone.",
                "The node was not removed.");
        admin.make(
                confirmed,
                answer -> admin.say(
                        isBeingRemoved(name, admin)
                                ? "Moving the replicas of " + name
                                        + ". Stop it once 'sluice node list' shows none, and it is removed."
                                : "Removed the node " + name + "."));
    }

    private static boolean isBeingRemoved(String name, AdminOptions admin) {
        return admin.client().get("/nodes", NodeView.Listing.class).items().stream()
                .anyMatch(node -> name.equals(node.id()) || name.equals(node.address()) || name.equals(node.broker()));
    }

    private static void change(String name, NodeChange change, ChangeOptions admin) {
        admin.make(ApiChange.patch(path(name), change), NodeView.class, (node, out) -> table(List.of(node), out));
    }

    private static void print(NodeView.Listing nodes, Output out) {
        if (nodes.items().isEmpty()) {
            out.line("This node is standalone: it has no clusterMembers.");
            return;
        }
        table(nodes.items(), out);
        if (nodes.warning() != null) {
            out.flush();
            Terminal.warn(nodes.warning());
        }
    }

    private static void table(List<NodeView> nodes, Output out) {
        new Columns<>(nodes)
                .add("NODE", NodeView::address)
                .add("BROKER", NodeView::broker)
                .add("ROLES", NodeView::roles)
                .add("VOTE", NodeView::vote)
                .add("PRESENT", NodeCommands::presence)
                .add("ZONE", NodeView::zone)
                .add("REPLICAS", node -> node.replicas().size())
                .add("MASTER OF", NodeView::masters)
                .add("STATE", NodeCommands::states)
                .add("CATALOG", node -> Objects.toString(node.catalogIndex(), "?"))
                .printTo(out);
    }

    private static List<String> states(NodeView node) {
        Stream<String> departure = Stream.ofNullable(node.departure())
                .map(each -> node.replicas().isEmpty() && each == Membership.Departure.DRAINING
                        ? "drained"
                        : Json.name(each));
        return Stream.concat(departure, Stream.ofNullable(node.condition()).map(Json::name))
                .toList();
    }

    private static String presence(NodeView node) {
        if (node.present() != null) {
            return node.present() ? "yes" : "no";
        }
        if (node.answers() != null) {
            return node.answers() ? "? (answers)" : "? (no answer)";
        }
        return "?";
    }

    private static String path(String name) {
        return AdminClient.path("node", name);
    }
}
