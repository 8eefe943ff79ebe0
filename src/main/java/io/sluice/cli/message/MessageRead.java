package io.sluice.cli.message;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.When;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.ops.view.MessagePage;
import io.sluice.ops.view.MessageView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "read", description = "Read one queue, from an offset or a time.", sortOptions = false, footer = """

    Examples:
      sluice message read orders --queue 0 --offset 4711 --limit 1 --json
      sluice message read orders --broker broker-b --queue 3 --from 15m\
    """)
final class MessageRead implements Runnable {
    private static final int PAGE = 1000;

    @Parameters(paramLabel = "TOPIC")
    String topic = "";

    @Option(names = "--queue", paramLabel = "N", required = true, description = "Its number on its broker.")
    int queue;

    @Option(names = "--broker", paramLabel = "NAME", description = "Needed if the topic is on several.")
    @Nullable
    String broker;

    @Option(names = "--offset", paramLabel = "N", description = "Default: the oldest that is retained.")
    @Nullable
    String offset;

    @Option(names = "--from", paramLabel = "WHEN", description = "In place of an offset: " + When.HELP + ".")
    @Nullable
    String from;

    @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int limit = 100;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
        CommandFailure.checkUsage(limit > 0, "--limit must be at least 1.");
        CommandFailure.checkUsage(offset == null || from == null, "Give at most one of --offset and --from.");
        String path = AdminClient.with(AdminClient.path("topic", topic) + "/messages?queue=" + queue, "broker", broker);
        String next = When.addTo(AdminClient.with(path, "offset", offset), "from", from);
        List<MessageView> messages = new ArrayList<>();
        MessagePage page;
        do {
            page = admin.client().get(next + "&limit=" + Math.min(limit - messages.size(), PAGE), MessagePage.class);
            messages.addAll(page.items());
            next = path + "&offset=" + page.nextOffset();
        } while (messages.size() < limit && page.nextOffset() < page.maxOffset());
        MessagePage all = new MessagePage(messages, page.nextOffset(), page.minOffset(), page.maxOffset());
        admin.print(all, out -> {
            MessageTables.list(messages, out);
            out.line("The next offset is %s, and the queue ends at %s.".formatted(all.nextOffset(), all.maxOffset()));
        });
    }
}
