package io.sluice.cli.message;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.ops.view.TraceView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "trace",
        description = "Show what happened to a message, from its send to its consumers.",
        sortOptions = false,
        footer = """

                Examples:
                  sluice message trace --id 7F00000100002A9F0000000000001A2B
                  sluice message trace --key o-17 --topic orders\
                """)
final class MessageTrace implements Runnable {
    @Option(names = "--id", paramLabel = "ID", description = "A message's id, as in its receipt.")
    @Nullable
    String id;

    @Option(names = "--key", paramLabel = "KEY", description = "The whole key, or one word of it.")
    @Nullable
    String key;

    @Option(names = "--topic", paramLabel = "NAME", description = "Needed if the sender does not report traces.")
    @Nullable
    String topic;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
        CommandFailure.checkUsage((id == null) != (key == null), "Give either --id or --key.");
        String path =
                AdminClient.with(AdminClient.with(AdminClient.with("/trace", "id", id), "key", key), "topic", topic);
        TraceView trace = admin.show(path, TraceView.class, MessageTrace::print);
        MessageTables.checkReached(trace.unreachable());
        if (trace.steps().isEmpty()) {
            throw new CommandFailure(
                    Exit.NOT_FOUND,
                    topic == null ? "No client has reported it. Give its --topic." : "Nothing is known of it.");
        }
        if (trace.partial()) {
            admin.say("There is too much to show it all. Narrow it to an id, or a topic.");
        }
    }

    private static void print(TraceView trace, Output out) {
        if (trace.steps().isEmpty()) {
            return;
        }
        new Columns<>(trace.steps())
                .add("TIME", TraceView.Step::at)
                .add("STEP", TraceView.Step::kind)
                .add("ID", TraceView.Step::messageId)
                .add("TOPIC", TraceView.Step::topic)
                .add("GROUP", TraceView.Step::group)
                .add("BY", TraceView.Step::by)
                .add("ATTEMPT", TraceView.Step::attempt)
                .add("MS", TraceView.Step::tookMs)
                .add("DETAIL", TraceView.Step::detail)
                .printTo(out);
    }
}
