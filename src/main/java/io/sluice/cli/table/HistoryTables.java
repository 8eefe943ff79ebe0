package io.sluice.cli.table;

import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.view.HistoryView;
import io.sluice.ops.view.LagHistory;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The last hour's stats, for people. */
public final class HistoryTables {
    private HistoryTables() {}

    public static void brokers(HistoryView history, Output out) {
        new Columns<>(history.points())
                .add("TIME", HistoryView.Point::at)
                .add("IN/S", point -> decimal(point.messagesInPerSecond()))
                .add("OUT/S", point -> decimal(point.messagesOutPerSecond()))
                .add("P50 MS", point -> decimal(point.sendP50Ms()))
                .add("P99 MS", point -> decimal(point.sendP99Ms()))
                .add("BACKLOG", HistoryView.Point::backlog)
                .add("LOG", point -> Text.bytes(point.logBytes()))
                .add("FREE", point -> Text.bytes(point.freeBytes()))
                .add("NOT COUNTED", HistoryView.Point::missingBrokers)
                .printTo(out);
        ConsumerTables.unreachable(history.unreachable(), out);
    }

    public static void lag(LagHistory history, Output out) {
        Table table = new Table().row("TIME", "LAG");
        history.points().forEach(point -> table.row(point.at(), Table.partial(point.lag(), point.missingBrokers())));
        table.printTo(out);
        ConsumerTables.unreachable(history.unreachable(), out);
    }

    private static String decimal(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.1f", value);
    }
}
