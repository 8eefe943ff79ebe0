package io.sluice.cli.topic;

import io.sluice.admin.body.Force;
import io.sluice.admin.body.Json;
import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TopicShare;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.table.ExplanationTables;
import io.sluice.cli.table.RemovalTables;
import io.sluice.cli.table.TopicTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.model.Text;
import io.sluice.ops.view.Explanation;
import io.sluice.ops.view.RemovalView;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "topic",
        subcommands = {TopicList.class, TopicExport.class, TopicApply.class, TopicToken.class},
        description = "List, create, explain, change, move and delete topics.",
        footer = """

                Examples:
                  sluice topic create orders --queues 16 --retention 24h
                  sluice topic create clicks --messages-per-day 5000000
                  sluice topic extend orders broker-d
                  sluice topic withdraw orders broker-c
                  sluice topic removals --broker broker-c
                  sluice topic force-removal orders --dry-run
                  sluice topic route orders
                  sluice topic show orders
                  sluice topic update TBW102 --queues 16    (the template for new topics)
                  sluice topic list --sort backlog --limit 10
                  sluice topic explain orders
                  sluice topic delete orders --yes\
                """)
public final class TopicCommands {
    private static final String ON_BROKER = "Only those on this broker.";

    @Command(name = "create", description = "Create a topic. What is not given comes from the template, TBW102.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin TopicOptions values, @Mixin ChangeOptions admin) {
        NewTopic topic = new NewTopic(name, values.toChange(admin.reason()));
        admin.make(ApiChange.post("/topics", topic), TopicView.class, TopicTables::summary);
    }

    @Command(name = "show", description = "Show a topic, with the offsets of its queues.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.show(path(name), TopicView.class, TopicTables::details);
    }

    @Command(name = "update", description = "Change, grow or shrink a topic, or change the template TBW102.")
    void update(
            @Parameters(paramLabel = "NAME") String name, @Mixin TopicOptions values, @Mixin ConditionalOptions admin) {
        CommandFailure.checkUsage(
                !Json.tree(values.toChange(null)).isEmpty(),
                "Say what to change, such as --queues, --brokers, --perm or --retention.");
        ApiChange change = ApiChange.patch(path(name), values.toChange(admin.reason()));
        admin.make(change, TopicView.class, TopicTables::summary);
    }

    @Command(name = "extend", description = "Put a topic on one more broker, or resize it on one.")
    void extend(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BROKER") String broker,
            @Option(names = "--queues", paramLabel = "N", description = "Default: the most that it has on any broker.")
                    @Nullable
                    Integer queues,
            @Mixin ConditionalOptions admin) {
        TopicShare share = TopicShare.of(queues, admin.reason());
        ApiChange change = ApiChange.put(path(name) + AdminClient.path("broker", broker), share);
        admin.make(change, TopicView.class, TopicTables::summary);
    }

    @Command(name = "withdraw", description = "Take a topic off a broker, once its queues there have been read.")
    void withdraw(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BROKER") String broker,
            @Mixin ConditionalOptions admin) {
        ApiChange change = ApiChange.delete(path(name) + AdminClient.path("broker", broker), admin.reason());
        admin.make(change, TopicView.class, TopicTables::summary);
    }

    @Command(name = "removals", description = "List the queues that are being removed, and what they wait for.")
    void removals(
            @Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String name,
            @Option(names = "--broker", paramLabel = "NAME", description = ON_BROKER) @Nullable String broker,
            @Mixin AdminOptions admin) {
        String path = AdminClient.with(AdminClient.with("/removals", "topic", name), "broker", broker);
        admin.printAll(path, RemovalView.class, RemovalTables::list);
    }

    @Command(name = "force-removal", description = "Remove those queues now, whether or not they have been read.")
    void forceRemoval(
            @Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String name,
            @Option(names = "--broker", paramLabel = "NAME", description = ON_BROKER) @Nullable String broker,
            @Mixin Confirmation yes,
            @Mixin ChangeOptions admin) {
        CommandFailure.checkUsage(name != null || broker != null, "Name a topic, a --broker or both.");
        ApiChange change = ApiChange.post("/removals/force", new Force(name, broker, admin.reason()));
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Remove the queues, and leave their messages unread?",
                "Forcing a removal can leave messages unread.",
                "Nothing was removed.");
        admin.make(confirmed, "None of those queues is left.");
    }

    @Command(name = "delete", description = "Delete a topic, with its messages and its groups' offsets.")
    void delete(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--force", description = "Even if groups subscribe to it.") boolean force,
            @Option(names = "--block", description = "Keep producers from bringing it back.") boolean block,
            @Mixin Confirmation yes,
            @Mixin ConditionalOptions admin) {

        String path = AdminClient.with(AdminClient.with(path(name), "force", force), "block", block);
        ApiChange change = ApiChange.delete(path, admin.reason());
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Delete the topic " + Text.quote(name) + " and all of its messages?",
                "Deleting a topic destroys its messages.",
                "Nothing was deleted.");
        admin.make(
                confirmed,
                "Deleted the topic " + name + (block ? ". To allow it again: sluice rule delete " + name : "."));
    }

    @Command(name = "route", description = "Show where clients are sent for a topic.")
    void route(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.show(
                path(name) + "/route",
                RouteView.class,
                (route, out) -> TopicTables.route(route).printTo(out));
    }

    @Command(name = "explain", description = "Say why a topic is as it is, or why a send does not create it.")
    void explain(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.show(path(name) + "/explanation", Explanation.class, ExplanationTables::print);
    }

    private static String path(String name) {
        return AdminClient.path("topic", name);
    }
}
