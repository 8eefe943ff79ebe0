package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.model.Text;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RouteView;
import io.sluice.ops.view.TopicView;
import java.io.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "topic", description = "List, create, show, change and delete topics.", footer = """

                Examples:
                  sluice topic create orders --queues 16 --retention 24h
                  sluice topic show orders
                  sluice topic update TBW102 --queues 16    (the template for new topics)
                  sluice topic list --json
                  sluice topic delete orders --yes\
                """)
final class TopicCommands {
    private static final String IF_VERSION = "Only if the topic is still at this version.";
    private static final TypeReference<TopicView> TOPIC = new TypeReference<>() {};

    @Command(name = "list", description = "List all topics.")
    void list(@Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        List<TopicView> topics = new ArrayList<>();
        String cursor = "";
        while (cursor != null) {
            Page<TopicView> page =
                    client.get("/topics?limit=1000&cursor=" + AdminClient.encode(cursor), new TypeReference<>() {});
            topics.addAll(page.items());
            cursor = page.nextCursor();
        }
        try (Output out = new Output()) {
            if (admin.json) {
                out.json(new Page<>(topics, null));
            } else {
                TopicTables.list(topics, out);
            }
        }
    }

    @Command(name = "create", description = "Create a topic. What is not given comes from the template, TBW102.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin TopicOptions values, @Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        byte[] answer = client.call("POST", "/topics", values.toNewTopic(name), null);
        print(admin, client, answer, TOPIC, TopicTables::summary);
    }

    @Command(name = "show", description = "Show a topic, with the offsets of its queues.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        print(admin, client, client.call("GET", path(name), null, null), TOPIC, TopicTables::details);
    }

    @Command(name = "update", description = "Change a topic, or the template TBW102.")
    void update(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin TopicOptions values,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        byte[] answer = client.call("PATCH", path(name), values.toChange(), version);
        print(admin, client, answer, TOPIC, TopicTables::summary);
    }

    @Command(name = "delete", description = "Delete a topic, with its messages and its groups' offsets.")
    void delete(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--yes", description = "Do not ask first.") boolean yes,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the audit log.") @Nullable
                    String reason,
            @Option(names = "--if-version", paramLabel = "N", description = IF_VERSION) @Nullable Long version,
            @Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        Long expected = version;
        if (!yes) {
            TopicView topic = client.get(path(name), TOPIC);
            confirmDeletion(topic);
            expected = version == null ? Long.valueOf(topic.version()) : version;
        }
        String query = reason == null ? "" : "?reason=" + AdminClient.encode(reason);
        client.call("DELETE", path(name) + query, null, expected);
        if (!admin.json) {
            try (Output out = new Output()) {
                out.line("Deleted the topic " + name + ".");
            }
        }
    }

    @Command(name = "route", description = "Show where clients are sent for a topic.")
    void route(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        AdminClient client = admin.client();
        byte[] answer = client.call("GET", path(name) + "/route", null, null);
        print(
                admin,
                client,
                answer,
                new TypeReference<RouteView>() {},
                (route, out) -> TopicTables.route(route).printTo(out, ""));
    }

    // Some later JDKs give a console without a terminal. It then reads no answer, and nothing is deleted.
    @SuppressWarnings("SystemConsoleNull")
    private static void confirmDeletion(TopicView topic) {
        Console console = System.console();
        if (console == null) {
            throw new CommandFailure(Exit.USAGE, "Deleting a topic destroys its messages. Add --yes to do it.");
        }
        String answer =
                console.readLine("Delete the topic %s and all of its messages? [y/N] ", Text.quote(topic.name()));
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CommandFailure(Exit.FAILED, "Nothing was deleted.");
        }
    }

    private static <T> void print(
            AdminOptions admin, AdminClient client, byte[] answer, TypeReference<T> type, BiConsumer<T, Output> table) {
        T value = client.parse(answer, type);
        try (Output out = new Output()) {
            if (admin.json) {
                out.raw(new String(answer, UTF_8).strip().getBytes(UTF_8));
            } else {
                table.accept(value, out);
            }
        }
    }

    /** These would turn into another path on the way. */
    private static String path(String name) {
        CommandFailure.checkUsage(!name.matches("\\.{0,2}"), Text.quote(name) + " is not a topic's name.");
        return "/topics/" + AdminClient.encode(name);
    }
}
