package io.sluice.cli.message;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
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
    private static final TypeReference<TraceView> TRACE = new TypeReference<>() {};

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
        TraceView trace = admin.show(path, TRACE, MessageTrace::print);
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
        Table table = new Table().row("TIME", "STEP", "ID", "TOPIC", "GROUP", "BY", "ATTEMPT", "MS", "DETAIL");
        for (TraceView.Step step : trace.steps()) {
            table.row(
                    step.at(),
                    step.kind(),
                    step.messageId(),
                    step.topic(),
                    step.group(),
                    step.by(),
                    step.attempt(),
                    step.tookMs(),
                    step.detail());
        }
        if (!trace.steps().isEmpty()) {
            table.printTo(out);
        }
    }
}
