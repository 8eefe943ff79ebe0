package io.sluice.cli.table;

import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.LagView;
import io.sluice.ops.view.MembersView;
import io.sluice.ops.view.RebalancesView;
import io.sluice.ops.view.ResetView;
import java.util.List;
import java.util.Objects;

/** What a group's members are doing, for people. */
public final class ConsumerTables {
    private ConsumerTables() {}

    public static void lag(LagView lag, Output out) {
        new Columns<>(lag.queues())
                .add("TOPIC", LagView.Queue::topic)
                .add("BROKER", LagView.Queue::broker)
                .add("QUEUE", LagView.Queue::queue)
                .add("OFFSET", LagView.Queue::offset)
                .add("END", LagView.Queue::endOffset)
                .add("LAG", LagView.Queue::lag)
                .add("LEASED", LagView.Queue::leased)
                .add("AGE", row -> row.lag() == 0 ? "-" : row.ageMs() / 1000 + "s")
                .add("SKIPPED", LagView.Queue::skipped)
                .add("OWNER", ConsumerTables::ownerOf)
                .printTo(out);
        for (LagView.Retries each : lag.retries()) {
            out.line("Retries %s on %s: %s waiting, %s due."
                    .formatted(
                            each.topic() == null ? "of RocketMQ's consumers" : "in " + each.topic(),
                            each.broker(),
                            each.waiting(),
                            each.due()));
        }
        out.line("Lag in all: " + Objects.requireNonNullElse(lag.lag(), "unknown") + ".");
        unreachable(lag.unreachable(), out);
    }

    public static void members(MembersView view, Output out) {
        new Columns<>(view.members())
                .add("MEMBER", MembersView.Member::id)
                .add("KIND", MembersView.Member::kind)
                .add("STANDING", MembersView.Member::standing)
                .add(
                        "ADDRESSES",
                        member -> member.connections().stream()
                                .map(link -> Table.text(link.address()).replaceFirst(":[0-9]+$", ""))
                                .distinct()
                                .toList())
                .add(
                        "BROKERS",
                        member -> member.connections().stream()
                                .map(MembersView.Link::broker)
                                .distinct()
                                .toList())
                .add("SUBSCRIPTIONS", member -> member.subscriptions().entrySet())
                .printTo(out);
        unreachable(view.unreachable(), out);
    }

    public static void rebalances(RebalancesView view, Output out) {
        Table table = new Table().row("TIME", "BROKER", "VERSION", "ACTIVE", "MOVED", "CAUSE");
        view.items()
                .forEach(each -> table.row(
                        each.at(), each.broker(), each.version(), each.activeMembers(), each.moved(), each.cause()));
        table.printTo(out);
        unreachable(view.unreachable(), out);
    }

    public static void reset(ResetView view, Output out) {
        Table table = new Table().row("BROKER", "QUEUE", "MEMBER", "FROM", "TO", "END");
        view.moves()
                .forEach(move -> table.row(
                        move.broker(), move.queue(), move.member(), move.from(), move.to(), move.endOffset()));
        table.printTo(out);
        out.line((view.preview()
                        ? "This would skip %s messages and repeat %s."
                        : "Done. It skips %s messages and repeats %s.")
                .formatted(view.skipped(), view.repeated()));
        out.line("That counts the messages in the queues, also those that the group's filter leaves out.");
        unreachable(view.unreachable(), out);
    }

    /** For a command that ends with the preview. */
    public static void resetPreview(ResetView view, Output out) {
        reset(view, out);
        AuditTables.bounds(view.bounds(), out);
    }

    static void unreachable(List<BrokerError> errors, Output out) {
        errors.forEach(each -> out.line("Without " + each.broker() + ": " + each.error()));
    }

    private static String ownerOf(LagView.Queue row) {
        return (row.member() == null ? "" : row.member() + ": ")
                + Table.text(row.owner())
                + (row.paused() ? " (paused)" : "");
    }
}
