package io.sluice.cli.message;

import io.sluice.admin.body.TransactionChoice;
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
import io.sluice.ops.view.Effect;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.Paged;
import io.sluice.ops.view.TransactionView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "transaction", description = "List, show and settle pending transactions.", footer = """

                Examples:
                  sluice transaction list --stuck
                  sluice transaction show broker-a:5f0c1d2e3a4b6978
                  sluice transaction commit broker-a:5f0c1d2e3a4b6978 --reason 'order 17 was paid'
                  sluice transaction roll-back --stuck --group checkout --yes\
                """)
public final class TransactionCommands {
    static final class Filter {
        @Option(names = "--stuck", description = "Those that wait for an operator.")
        boolean stuck;

        @Option(names = "--group", paramLabel = "NAME", description = "Only this producer group's.")
        @Nullable
        String group;

        @Option(names = "--topic", paramLabel = "NAME", description = "Only this topic's.")
        @Nullable
        String topic;
    }

    /** The options of commit and roll-back. */
    static final class Decision {
        @Parameters(paramLabel = "ID")
        List<String> ids = new ArrayList<>();

        @Mixin
        Filter filter = new Filter();

        @Mixin
        Confirmation yes = new Confirmation();

        @Mixin
        ChangeOptions admin = new ChangeOptions();

        void give(String path, String question, String done) {
            CommandFailure.checkUsage(filter.stuck == ids.isEmpty(), "Give either ids or --stuck.");
            ApiChange change = ApiChange.post(
                    path,
                    new TransactionChoice(
                            filter.stuck ? null : ids, filter.stuck, filter.group, filter.topic, admin.reason()));
            ApiChange confirmed = admin.confirm(
                    change, yes, question, "A commit or a rollback cannot be undone.", "Nothing was decided.");
            admin.make(confirmed, answer -> {
                TransactionView.Settled settled = admin.print(
                        answer, TransactionView.Settled.class, (all, out) -> out.line(done + " " + all.count() + "."));
                MessageTables.checkReached(settled.unreachable());
                if (settled.count() < Set.copyOf(ids).size()) {
                    throw new CommandFailure(
                            Exit.NOT_FOUND,
                            settled.passedOver().stream().map(Effect::text).collect(Collectors.joining(" ")));
                }
            });
        }
    }

    @Command(name = "list", description = "List them, oldest first.")
    void list(
            @Mixin Filter filter,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "Default: 100.") int limit,
            @Mixin AdminOptions admin) {

        String path = AdminClient.with("/transactions?stuck=" + filter.stuck, "group", filter.group);
        List<TransactionView.Listing> pages = admin.client()
                .pages(AdminClient.with(path, "topic", filter.topic), limit, TransactionView.Listing.class);
        List<TransactionView> items = Paged.itemsOf(pages);
        TransactionView.Listing last = pages.get(pages.size() - 1);
        admin.print(new TransactionView.Listing(items, last.nextCursor(), last.total(), last.unreachable()), out -> {
            table(items, out);
            out.line(items.size() + " of " + last.total() + ".");
        });
        MessageTables.checkReached(last.unreachable());
    }

    @Command(name = "show", description = "Show one, with its message.")
    void show(@Parameters(paramLabel = "ID") String id, @Mixin AdminOptions admin) {
        admin.show(AdminClient.path("transaction", id), TransactionView.class, TransactionCommands::details);
    }

    @Command(name = "commit", description = "Have their messages delivered.")
    void commit(@Mixin Decision decision) {
        decision.give("/transactions/commit", "Commit these transactions?", "Committed");
    }

    @Command(name = "roll-back", description = "Drop their messages.")
    void rollBack(@Mixin Decision decision) {
        decision.give("/transactions/roll-back", "Roll these transactions back?", "Rolled back");
    }

    private static void table(List<TransactionView> items, Output out) {
        new Columns<>(items)
                .add("ID", TransactionView::id)
                .add("GROUP", TransactionView::group)
                .add("TOPIC", TransactionView::topic)
                .add("KEY", TransactionView::key)
                .add("SINCE", each -> Table.time(each.preparedAt()))
                .add("CHECKS", TransactionView::checks)
                .add("PRODUCERS", TransactionView::producers)
                .add("STATE", TransactionCommands::stateOf)
                .printTo(out);
    }

    private static void details(TransactionView transaction, Output out) {
        Table table = new Table()
                .row("state", stateOf(transaction))
                .row("group", transaction.group())
                .row("producers", transaction.producers())
                .row("since", transaction.preparedAt())
                .row("checks", transaction.checks())
                .rowIfAny("last check", transaction.checkedAt());
        MessageView message = transaction.message();
        (message == null ? table.row("message", "damaged") : MessageTables.addWhole(table, message)).printTo(out);
    }

    private static String stateOf(TransactionView transaction) {
        return transaction.stuck() ? "stuck" : "waiting";
    }
}
