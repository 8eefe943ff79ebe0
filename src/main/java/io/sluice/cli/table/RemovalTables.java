package io.sluice.cli.table;

import io.sluice.broker.move.RemovalStatus;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.RemovalView;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;

/** Queues that are being removed, for people. */
public final class RemovalTables {
    private RemovalTables() {}

    public static void list(List<RemovalView> removals, Output out) {
        if (removals.isEmpty()) {
            out.line("No queues are being removed.");
            return;
        }
        Table table = new Table().row("TOPIC", "BROKER", "QUEUES", "SINCE", "WAITS FOR");
        for (RemovalView removal : removals) {
            Instant since = removal.since().truncatedTo(ChronoUnit.SECONDS);
            table.row(removal.topic(), removal.broker(), removal.queues(), since, waitOf(removal));
        }
        table.printTo(out);
    }

    static String describe(RemovalView removal) {
        String goal = removal.readQueuesAfter() == 0
                ? "Off " + removal.broker()
                : "To %s read and %s write on %s"
                        .formatted(removal.readQueuesAfter(), removal.writeQueuesAfter(), removal.broker());
        return goal + "; waits for " + waitOf(removal);
    }

    private static String waitOf(RemovalView removal) {
        RemovalStatus progress = removal.progress();
        if (progress == null) {
            return "its broker: " + removal.error();
        }
        return switch (progress.waitsFor()) {
            case GRACE -> "senders to move away (%ss more)".formatted((progress.graceLeftMs() + 999) / 1000);
            case FIRST_READER -> "a group to read the topic (%s unread)".formatted(progress.messages());
            case READERS -> groups(progress);
            case TIMERS -> "delayed messages, retries and transactions";
            case DEAD_LETTERS -> "dead letters to be resent or discarded";
            case RETENTION ->
                "its " + progress.messages() + " messages to expire, since the topic is kept for longer than the log";
            case CATALOG -> "the catalog to record it";
        };
    }

    private static String groups(RemovalStatus progress) {
        int others = progress.groupsBehind() - progress.behind().size();
        return progress.behind().stream()
                        .map(unread -> "%s (%s unread)".formatted(unread.group(), unread.messages()))
                        .collect(Collectors.joining(", "))
                + (others == 0 ? "" : " and " + others + " more");
    }
}
