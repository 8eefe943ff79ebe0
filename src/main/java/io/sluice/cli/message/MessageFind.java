package io.sluice.cli.message;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.When;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.FoundMessages;
import io.sluice.ops.view.Paged;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "find",
        description = "Search all of a topic's queues: by key or id, newest first, or by time, oldest first.",
        sortOptions = false,
        footer = """

            Examples:
              sluice message find orders --key o-17 --from 2d
              sluice message find orders --id 7F00000100002A9F0000000000001A2B --json
              sluice message find orders --from 1h --to 30m --tags refunded\
            """)
final class MessageFind implements Runnable {
    @Parameters(paramLabel = "TOPIC")
    String topic = "";

    @Option(names = "--key", paramLabel = "KEY", description = "The whole key, or one word of it.")
    @Nullable
    String key;

    @Option(names = "--id", paramLabel = "ID", description = "A message's id, or RocketMQ's offset id.")
    @Nullable
    String id;

    @Option(names = "--latest", description = "The newest first, without a key, an id or a time.")
    boolean latest;

    @Mixin
    FilterOption filter = new FilterOption();

    @Option(names = "--from", paramLabel = "WHEN", description = "Stored then or later: " + When.HELP + ".")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "Stored then or earlier.")
    @Nullable
    String to;

    @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int limit = 100;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {

        CommandFailure.checkUsage(key == null || id == null, "Give at most one of --key and --id.");
        FoundMessages found = search();
        admin.print(found, out -> {
            if (!found.items().isEmpty()) {
                MessageTables.list(found.items(), out);
            }
        });
        MessageTables.checkReached(found.unreachable());
        if (found.items().isEmpty()) {
            throw new CommandFailure(Exit.NOT_FOUND, "No retained message matches.");
        }
        if (found.nextCursor() != null) {
            admin.say("There may be more. Raise --limit, or narrow the search.");
        }
    }

    private FoundMessages search() {
        String path = AdminClient.with(AdminClient.path("topic", topic) + "/search", "tags", filter.text);
        path = AdminClient.with(AdminClient.with(path, "key", key), "id", id);
        path = AdminClient.with(path, "latest", latest ? true : null);
        path = When.addTo(When.addTo(path, "from", from), "to", to);
        List<FoundMessages> pages = admin.client().pages(path, limit, FoundMessages.class);
        List<BrokerError> unreachable = pages.stream()
                .flatMap(page -> page.unreachable().stream())
                .distinct()
                .toList();
        return new FoundMessages(
                Paged.itemsOf(pages), pages.get(pages.size() - 1).nextCursor(), unreachable);
    }
}
