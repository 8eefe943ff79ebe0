package io.sluice.cli.message;

import io.sluice.admin.body.NewMessage;
import io.sluice.admin.body.NewMessages;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.Exit;
import io.sluice.model.Message;
import io.sluice.ops.view.SendResults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "publish",
        description = "Send each argument as a message, in one HTTP request. For a stream, use 'sluice send'.",
        sortOptions = false,
        footer = """

            Example:
              sluice message publish orders '{"id":17}' '{"id":18}' --tag paid\
            """)
final class MessagePublish implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "It is created if need be, and if the node allows.")
    String topic = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "BODY")
    List<String> bodies = new ArrayList<>();

    @Mixin
    MessageOptions each = new MessageOptions();

    @Option(names = "--queue", paramLabel = "N", description = "Its number on its broker, whatever the key.")
    @Nullable
    Integer queue;

    @Option(names = "--broker", paramLabel = "NAME", description = "That queue's, if the topic is on several.")
    @Nullable
    String broker;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public Integer call() {
        Message pattern = each.to(topic);
        List<NewMessage> messages = bodies.stream()
                .map(body -> new NewMessage(
                        MessageOptions.decoded(body),
                        null,
                        pattern.key(),
                        pattern.tag(),
                        each.group,
                        each.priority,
                        pattern.properties(),
                        broker,
                        queue,
                        null,
                        each.delay.toMillis()))
                .toList();
        String path = AdminClient.path("topic", topic) + "/batches";
        SendResults sent = admin.post(path, new NewMessages(messages), SendResults.class, MessageTables::results);
        return sent.results().stream()
                .mapToInt(result -> switch (result.outcome()) {
                    case STORED -> Exit.OK;
                    case NOT_STORED -> Exit.FAILED;
                    case UNKNOWN -> Exit.OUTCOME_UNKNOWN;
                })
                .max()
                .orElse(Exit.OK);
    }
}
