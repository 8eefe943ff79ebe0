package io.sluice.cli.group;

import io.sluice.admin.body.LetterChoice;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Text;
import io.sluice.ops.view.DeadLetterView;
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.Paged;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead-letters", description = "List, show, resend and discard a group's dead letters.", footer = """

                Examples:
                  sluice group dead-letters list billing --topic orders
                  sluice group dead-letters show billing broker-a:17
                  sluice group dead-letters resend billing --all
                  sluice group dead-letters discard billing broker-a:17 --yes\
                """)
final class DeadLetterCommands {
    private static final String TOPIC_HELP = "Only this subscription's.";

    /** Which of a group's. */
    static final class Which {
        @Parameters(index = "0", paramLabel = "GROUP")
        String group = "";

        @Parameters(index = "1..*", paramLabel = "ID")
        List<String> ids = new ArrayList<>();

        @Option(names = "--all", description = "In place of ids.")
        boolean all;

        @Option(names = "--topic", paramLabel = "NAME", description = TOPIC_HELP)
        @Nullable
        String topic;

        LetterChoice toChoice(@Nullable String reason) {
            CommandFailure.checkUsage(all == ids.isEmpty(), "Give either ids or --all.");
            return new LetterChoice(all ? null : ids, all, topic, reason);
        }
    }

    @Command(name = "list", description = "List them, broker by broker and oldest first.")
    void list(
            @Parameters(paramLabel = "GROUP") String group,
            @Option(names = "--topic", paramLabel = "NAME", description = TOPIC_HELP) @Nullable String topic,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.") int limit,
            @Mixin AdminOptions admin) {
        List<DeadLetterView.Listing> pages = admin.client()
                .pages(AdminClient.with(path(group), "topic", topic), limit, DeadLetterView.Listing.class);
        List<DeadLetterView> letters = Paged.itemsOf(pages);
        DeadLetterView.Listing last = pages.get(pages.size() - 1);
        admin.print(new DeadLetterView.Listing(letters, last.nextCursor(), last.total(), last.unreachable()), out -> {
            table(letters, out);
            out.line(letters.size() + " of " + last.total() + ".");
        });
        checkReached(last.unreachable());
    }

    @Command(name = "show", description = "Show one, with its message.")
    void show(
            @Parameters(paramLabel = "GROUP") String group,
            @Parameters(paramLabel = "ID") String id,
            @Mixin AdminOptions admin) {
        admin.show(path(group) + "/" + AdminClient.encode(id), DeadLetterView.class, DeadLetterCommands::details);
    }

    @Command(name = "resend", description = "Give them back to this group alone, with their attempts at 0.")
    void resend(
            @Mixin Which which,
            @Option(names = "--bounds", paramLabel = "TEXT", description = "As --dry-run gave it.") @Nullable
                    String bounds,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post(path(which.group) + "/resend", which.toChoice(admin.reason()))
                        .within(bounds),
                answer -> report(answer, "Resent", admin));
    }

    @Command(name = "discard", description = "Take them off the list for good.")
    void discard(@Mixin Which which, @Mixin Confirmation yes, @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.post(path(which.group) + "/discard", which.toChoice(admin.reason()));
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Discard these dead letters of " + Text.quote(which.group) + "?",
                "Discarding cannot be undone.",
                "Nothing was discarded.");
        admin.make(confirmed, answer -> report(answer, "Discarded", admin));
    }

    private static void report(byte[] answer, String verb, AdminOptions admin) {
        DeadLetterView.Settled settled = admin.print(
                answer, DeadLetterView.Settled.class, (done, out) -> out.line(verb + " " + done.count() + "."));
        settled.passedOver().stream()
                .filter(each -> each.kind() == Effect.Kind.DEAD_LETTERS_GONE)
                .forEach(each -> Terminal.warn(each.text()));
        checkReached(settled.unreachable());
        if (settled.stranded() > 0) {
            throw new CommandFailure(
                    Exit.FAILED,
                    settled.stranded() + " were not resent: their topic has left their broker, or is unsubscribed.");
        }
    }

    private static void checkReached(List<String> unreachable) {
        if (!unreachable.isEmpty()) {
            throw new CommandFailure(
                    Exit.FAILED,
                    "The result leaves out " + String.join(", ", unreachable) + ", which could not be reached.");
        }
    }

    private static void table(List<DeadLetterView> letters, Output out) {
        new Columns<>(letters)
                .add("ID", DeadLetterView::id)
                .add("TOPIC", letter -> letter.message().topic())
                .add("KEY", letter -> letter.message().key())
                .add("ATTEMPTS", DeadLetterView::attempts)
                .add("SINCE", letter -> letter.message().storedAt())
                .add("LAST ERROR", letter -> letter.lastError() == null ? "-" : Text.quote(letter.lastError()))
                .printTo(out);
    }

    private static void details(DeadLetterView letter, Output out) {
        Table table = new Table()
                .row("attempts", letter.attempts())
                .row("since", letter.message().storedAt());
        MessageTables.addWhole(table, letter.message()).printTo(out);
    }

    private static String path(String group) {
        return AdminClient.path("group", group) + "/dead-letters";
    }
}
