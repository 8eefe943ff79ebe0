package io.sluice.cli.table;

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
        Table table = new Table().row("TIME", "IN/S", "OUT/S", "P50 MS", "P99 MS", "BACKLOG", "LOG", "FREE");
        for (HistoryView.Point point : history.points()) {
            table.row(
                    point.at(),
                    decimal(point.messagesInPerSecond()),
                    decimal(point.messagesOutPerSecond()),
                    decimal(point.sendP50Ms()),
                    decimal(point.sendP99Ms()),
                    point.backlog(),
                    Text.bytes(point.logBytes()),
                    Text.bytes(point.freeBytes()));
        }
        table.printTo(out);
        ConsumerTables.unreachable(history.unreachable(), out);
    }

    public static void lag(LagHistory history, Output out) {
        Table table = new Table().row("TIME", "LAG");
        history.points().forEach(point -> table.row(point.at(), point.lag()));
        table.printTo(out);
        ConsumerTables.unreachable(history.unreachable(), out);
    }

    private static String decimal(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.1f", value);
    }
}
