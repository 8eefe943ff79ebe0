package io.sluice.cli.message;

import io.sluice.admin.body.Acknowledgement;
import io.sluice.admin.body.Extension;
import io.sluice.admin.body.RecallOrder;
import io.sluice.admin.body.Receive;
import io.sluice.admin.body.Rejection;
import io.sluice.broker.operate.Recalled;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.SubscriptionName;
import io.sluice.cli.call.When;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.ops.view.Deliveries;
import io.sluice.ops.view.SettledView;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "message",
        description = "Read, find, follow, publish and receive messages, over HTTP.",
        subcommands = {MessageRead.class, MessageFind.class, MessageTail.class, MessageTrace.class, MessagePublish.class
        },
        footer = """

            Examples:
              sluice message read orders --queue 0 --from 15m
              sluice message find orders --key o-17
              sluice message tail orders --tags paid\
            """)
public final class MessageCommands {
    /** What a group asks for. */
    static final class ReceiveOptions {
        @Option(names = "--limit", paramLabel = "N", description = "At most this many. Default: 1.")
        @Nullable
        Integer limit;

        @Option(names = "--wait", paramLabel = "TIME", description = "For a message to come, up to 20s.")
        Duration wait = Duration.ZERO;

        @Option(names = "--ack-timeout", paramLabel = "TIME", description = "Default: the subscription's, or 30s.")
        @Nullable
        Duration ackTimeout;

        @Mixin
        FilterOption filter = new FilterOption();

        @Option(
                names = "--from",
                paramLabel = "WHEN",
                description = "Where a new group starts: earliest (the default), latest, " + When.HELP + ".")
        String from = "earliest";

        @Option(names = "--member", paramLabel = "NAME", description = "All who give one name share its messages.")
        @Nullable
        String member;

        Receive toBody() {
            String start = from.matches("earliest|latest")
                    ? from
                    : When.parse("--from", from, "earliest, latest, ").toString();
            return new Receive(
                    limit,
                    wait.toMillis(),
                    ackTimeout == null ? null : ackTimeout.toMillis(),
                    filter.text,
                    start,
                    member);
        }
    }

    @Command(
            name = "receive",
            description = "Take a group's next messages. They come again unless they are acknowledged in time.",
            footer = "%nExample:%n  sluice message receive billing orders --limit 10 --wait 20s --json")
    void receive(@Mixin SubscriptionName name, @Mixin ReceiveOptions options, @Mixin AdminOptions admin) {
        Deliveries received =
                admin.post(name.path() + "/receive", options.toBody(), Deliveries.class, MessageTables::deliveries);
        MessageTables.checkReached(received.unreachable());
    }

    @Command(
            name = "ack",
            description = "Acknowledge messages that were received.",
            footer = "%nExample:%n  sluice message ack billing orders broker-a:5f0c1d2e3a4b6978")
    void ack(
            @Mixin SubscriptionName name,
            @Parameters(index = "2..*", arity = "1..*", paramLabel = "RECEIPT") List<String> receipts,
            @Mixin AdminOptions admin) {
        settle(name.path() + "/ack", new Acknowledgement(receipts), "Acknowledged ", admin);
    }

    @Command(
            name = "nack",
            description = "Fail messages that were received, so that they are retried or become dead letters.",
            footer = "%nExample:%n  sluice message nack billing orders broker-a:5f0c1d2e3a4b6978 --error 'no stock'")
    void nack(
            @Mixin SubscriptionName name,
            @Parameters(index = "2..*", arity = "1..*", paramLabel = "RECEIPT") List<String> receipts,
            @Option(names = "--error", paramLabel = "TEXT", description = "Kept with the message.") @Nullable
                    String error,
            @Mixin AdminOptions admin) {
        settle(name.path() + "/nack", new Rejection(receipts, error), "Failed ", admin);
    }

    @Command(
            name = "recall",
            description = "Drop a delayed message that is not due yet. Its receipt, in JSON, has what this takes.",
            footer = "%nExample:%n  sluice message recall orders 5F0C1D2E --broker broker-a --due 2027-01-31T09:00:00Z")
    void recall(
            @Parameters(paramLabel = "TOPIC") String topic,
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--broker", paramLabel = "NAME", required = true, description = "That has it.")
                    String broker,
            @Option(names = "--due", paramLabel = "TIME", required = true, description = "To the millisecond.")
                    String due,
            @Mixin AdminOptions admin) {
        admin.post(
                AdminClient.path("topic", topic) + "/recall",
                new RecallOrder(id, broker, due),
                Recalled.class,
                (done, out) -> out.line("Recalled " + done.messageId() + "."));
    }

    @Command(
            name = "extend",
            description = "Get more time for messages that were received.",
            footer = "%nExample:%n  sluice message extend billing orders broker-a:5f0c1d2e3a4b6978 --for 5m")
    void extend(
            @Mixin SubscriptionName name,
            @Parameters(index = "2..*", arity = "1..*", paramLabel = "RECEIPT") List<String> receipts,
            @Option(names = "--for", required = true, paramLabel = "TIME", description = "From now, up to 12h.")
                    Duration time,
            @Mixin AdminOptions admin) {
        settle(name.path() + "/extend", new Extension(receipts, time.toMillis()), "Extended ", admin);
    }

    private static void settle(String path, Record body, String verb, AdminOptions admin) {
        SettledView settled =
                admin.post(path, body, SettledView.class, (done, out) -> out.line(verb + done.settled() + "."));
        MessageTables.checkReached(settled.unreachable());
        if (!settled.lapsed().isEmpty()) {
            throw new CommandFailure(
                    Exit.FAILED,
                    "These receipts have expired, or were already used: " + String.join(" ", settled.lapsed()));
        }
    }
}
