package io.sluice.cli.cluster;

import io.sluice.admin.body.BrokerChange;
import io.sluice.admin.body.Drain;
import io.sluice.admin.body.ForcedElection;
import io.sluice.admin.body.Handover;
import io.sluice.admin.body.PlanChoice;
import io.sluice.catalog.Broker;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.call.When;
import io.sluice.cli.table.BrokerTables;
import io.sluice.cli.table.HistoryTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.HistoryView;
import io.sluice.ops.view.RebalanceView;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "broker", description = "List, change, drain, rebalance and remove brokers.", footer = """

        Examples:
          sluice broker list
          sluice broker history --from 10m
          sluice broker show broker-c
          sluice broker update broker-c --mode read-only
          sluice broker drain broker-c --reason 'old hardware'
          sluice broker handover broker-a --to 10.0.0.2:5701
          sluice broker elect broker-a 10.0.0.2:5701 --dry-run
          sluice broker remove broker-c
          sluice broker rebalance                 (shows the plan)
          sluice broker rebalance --apply PLAN\
        """)
public final class BrokerCommands {
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    @Command(name = "list", description = "List all brokers.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/brokers", BrokerView.class, BrokerTables::list);
    }

    @Command(name = "show", description = "Show a broker.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.show(path(name), BrokerView.class, BrokerCommands::print);
    }

    @Command(name = "history", description = "Show the last hour's rates, latency, backlog and disk.")
    void history(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Without it, of all brokers together.")
                    @Nullable
                    String name,
            @Option(names = "--from", paramLabel = "WHEN", description = "Only since " + When.HELP + ".") @Nullable
                    String from,
            @Mixin AdminOptions admin) {
        String path = When.addTo(AdminClient.with("/history", "broker", name), "from", from);
        admin.show(path, HistoryView.class, HistoryTables::brokers);
    }

    @Command(name = "update", description = "Set a broker's kind or mode.")
    void update(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--kind", paramLabel = "KIND", description = "normal, or special: used only when named.")
                    Broker.@Nullable Kind kind,
            @Option(names = "--mode", paramLabel = "MODE", description = "read-write, read-only or disabled.")
                    Broker.@Nullable Mode mode,
            @Mixin ConditionalOptions admin) {
        CommandFailure.checkUsage(kind != null || mode != null, "Say what to change: --kind or --mode.");
        ApiChange change = ApiChange.patch(path(name), new BrokerChange(kind, mode, admin.reason()));
        admin.make(change, BrokerView.class, BrokerCommands::print);
    }

    @Command(name = "drain", description = "Move a broker's queues to others. Each goes once it has been read.")
    void drain(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--to", split = ",", paramLabel = "BROKER", description = "The brokers that get them.")
                    @Nullable
                    List<String> to,
            @Option(names = "--wait", description = "Show progress until the last queue has gone.") boolean wait,
            @Option(names = "--bounds", paramLabel = "TEXT", description = "As --dry-run gave it.") @Nullable
                    String bounds,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post(path(name) + "/drain", new Drain(to, admin.reason()))
                        .within(bounds),
                answer -> {
                    admin.print(
                            wait ? awaitDrained(name, admin.client()) : answer,
                            BrokerView.class,
                            BrokerCommands::print);
                    admin.say(wait ? "It is drained." : "Follow it with: sluice topic removals --broker " + name);
                });
    }

    @Command(name = "handover", description = "Make another replica that is in sync the master.")
    void handover(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--to", paramLabel = "NODE", description = "Its address. Default: the least busy.")
                    @Nullable
                    String to,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post(path(name) + "/handover", new Handover(to, admin.reason())),
                BrokerView.class,
                BrokerCommands::print);
    }

    @Command(name = "elect", description = "Give a broker that is down a master which may lack messages.")
    void elect(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "NODE", description = "The replica's address.") String node,
            @Mixin Confirmation yes,
            @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.post(path(name) + "/elect", new ForcedElection(node, admin.reason()));
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Elect it anyway?",
                "A forced election can lose acknowledged messages.",
                "Nobody was elected.");
        admin.make(confirmed, BrokerView.class, BrokerCommands::print);
    }

    @Command(name = "remove", description = "Forget a broker that is stopped and holds no queues.")
    void remove(@Parameters(paramLabel = "NAME") String name, @Mixin ChangeOptions admin) {
        admin.make(ApiChange.delete(path(name), admin.reason()), "Removed the broker " + name + ".");
    }

    @Command(name = "rebalance", description = "Show the moves that would even out the brokers, or apply them.")
    void rebalance(
            @Option(
                            names = "--apply",
                            paramLabel = "PLAN",
                            description = "Apply the plan that was shown with this name.")
                    @Nullable
                    String plan,
            @Option(names = "--cluster", paramLabel = "NAME", description = "Only brokers with this brokerClusterName.")
                    @Nullable
                    String cluster,
            @Option(names = "--topic", paramLabel = "NAME", description = "Move only this topic's queues.") @Nullable
                    String topic,
            @Mixin ChangeOptions admin) {
        if (plan != null) {
            admin.make(
                    ApiChange.post("/rebalance", new PlanChoice(plan, cluster, topic, admin.reason())),
                    "Applied the plan. Follow it with: sluice topic removals");
            return;
        }
        String path = AdminClient.with(AdminClient.with("/rebalance", "cluster", cluster), "topic", topic);
        admin.show(path, RebalanceView.class, BrokerTables::plan);
    }

    private static byte[] awaitDrained(String name, AdminClient client) {
        for (long shown = -1; ; LockSupport.parkNanos(LOOK_EVERY.toNanos())) {
            byte[] answer = client.get(path(name));
            long left = client.parse(answer, BrokerView.class).leavingQueues();
            if (left == 0) {
                return answer;
            }
            if (left != shown) {
                Terminal.warn("Queues left: %s. To see what they wait for: sluice topic removals --broker %s"
                        .formatted(left, name));
                shown = left;
            }
        }
    }

    private static void print(BrokerView broker, Output out) {
        BrokerTables.list(List.of(broker), out);
        BrokerTables.replicas(broker, out);
    }

    private static String path(String name) {
        return AdminClient.path("broker", name);
    }
}
