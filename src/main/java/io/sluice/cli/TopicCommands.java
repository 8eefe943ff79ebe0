package io.sluice.cli;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.admin.body.Force;
import io.sluice.admin.body.TopicShare;
import io.sluice.model.Text;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RemovalView;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "topic", description = "List, create, show, change, move and delete topics.", footer = """

                Examples:
                  sluice topic create orders --queues 16 --retention 24h
                  sluice topic create clicks --messages-per-day 5000000
                  sluice topic extend orders broker-d
                  sluice topic show orders
                  sluice topic update TBW102 --queues 16    (the template for new topics)
                  sluice topic list --json
                  sluice topic delete orders --yes\
                """)
final class TopicCommands {
    private static final String IF_VERSION = "Only if the topic is still at this version.";
    private static final String ON_BROKER = "Only those on this broker.";
    private static final TypeReference<TopicView> TOPIC = new TypeReference<>() {};

    @Command(name = "list", description = "List all topics.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/topics", new TypeReference<Page<TopicView>>() {}, TopicTables::list);
    }

    @Command(name = "create", description = "Create a topic. What is not given comes from the template, TBW102.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin TopicOptions values, @Mixin AdminOptions admin) {
        admin.print(admin.client().call("POST", "/topics", values.toNewTopic(name), null), TOPIC, TopicTables::summary);
    }

    @Command(name = "show", description = "Show a topic, with the offsets of its queues.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.print(admin.client().call("GET", path(name), null, null), TOPIC, TopicTables::details);
    }

    @Command(name = "update", description = "Change, grow or shrink a topic, or change the template TBW102.")
    void update(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin TopicOptions values,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin AdminOptions admin) {
        admin.print(admin.client().call("PATCH", path(name), values.toChange(), version), TOPIC, TopicTables::summary);
    }

    @Command(name = "extend", description = "Put a topic on one more broker, or resize it on one.")
    void extend(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BROKER") String broker,
            @Option(names = "--queues", paramLabel = "N", description = "Default: the most that it has on any broker.")
                    @Nullable
                    Integer queues,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin ReasonOption reason,
            @Mixin AdminOptions admin) {
        TopicShare share = new TopicShare(queues, null, null, null, reason.text);
        byte[] answer = admin.client().call("PUT", path(name) + BrokerCommands.path(broker), share, version);
        admin.print(answer, TOPIC, TopicTables::summary);
    }

    @Command(name = "withdraw", description = "Take a topic off a broker, once its queues there have been read.")
    void withdraw(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BROKER") String broker,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin ReasonOption reason,
            @Mixin AdminOptions admin) {
        String path = AdminClient.with(path(name) + BrokerCommands.path(broker), "reason", reason.text);
        admin.print(admin.client().call("DELETE", path, null, version), TOPIC, TopicTables::summary);
    }

    @Command(name = "removals", description = "List the queues that are being removed, and what they wait for.")
    void removals(
            @Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String name,
            @Option(names = "--broker", paramLabel = "NAME", description = ON_BROKER) @Nullable String broker,
            @Mixin AdminOptions admin) {
        String path = AdminClient.with(AdminClient.with("/removals", "topic", name), "broker", broker);
        admin.printAll(path, new TypeReference<Page<RemovalView>>() {}, RemovalTables::list);
    }

    @Command(name = "force-removal", description = "Remove those queues now, whether or not they have been read.")
    void forceRemoval(
            @Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String name,
            @Option(names = "--broker", paramLabel = "NAME", description = ON_BROKER) @Nullable String broker,
            @Mixin Confirmation yes,
            @Mixin ReasonOption reason,
            @Mixin AdminOptions admin) {
        CommandFailure.checkUsage(name != null || broker != null, "Name a topic, a --broker or both.");
        yes.ask(
                "Remove the queues, and leave their messages unread?",
                "Forcing a removal can leave messages unread.",
                "Nothing was removed.");
        admin.client().call("POST", "/removals/force", new Force(name, broker, reason.text), null);
        admin.say("None of those queues is left.");
    }

    @Command(name = "delete", description = "Delete a topic, with its messages and its groups' offsets.")
    void delete(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--force", description = "Even if groups subscribe to it.") boolean force,
            @Mixin Confirmation yes,
            @Mixin ReasonOption reason,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin AdminOptions admin) {
        Long expected = version;
        if (!yes.given) {
            TopicView topic = admin.client().get(path(name), TOPIC);
            yes.ask(
                    "Delete the topic " + Text.quote(topic.name()) + " and all of its messages?",
                    "Deleting a topic destroys its messages.",
                    "Nothing was deleted.");
            expected = version == null ? Long.valueOf(topic.version()) : version;
        }
        String path = AdminClient.with(path(name), "force", force ? "true" : null);
        admin.client().call("DELETE", AdminClient.with(path, "reason", reason.text), null, expected);
        admin.say("Deleted the topic " + name + ".");
    }

    @Command(name = "route", description = "Show where clients are sent for a topic.")
    void route(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.print(
                admin.client().call("GET", path(name) + "/route", null, null),
                new TypeReference<RouteView>() {},
                (route, out) -> TopicTables.route(route).printTo(out, ""));
    }

    private static String path(String name) {
        return AdminClient.path("topic", name);
    }
}
