package cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of results, and the targets that were missed. Thread-safe. */
final class Report {
    private static final long BEGAN_NS = System.nanoTime();

    /** The first {@code labels} columns are text, and the rest are figures. */
    record Table(String title, int labels, String... columns) {}

    private final Map<Table, List<String>> rows = new LinkedHashMap<>();
    private final List<String> missed = new ArrayList<>();

    static void progress(String text) {
        System.err.printf("cluster: %3d s: %s%n", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - BEGAN_NS), text);
    }

    synchronized void row(Table table, Object... cells) {
        String row = line(Stream.of(cells).map(Report::format));
        rows.computeIfAbsent(table, first -> new ArrayList<>()).add(row);
        progress(row);
    }

    synchronized void expect(boolean met, String target) {
        if (!met) {
            missed.add(target);
        }
    }

    void expectUnder(Duration limit, Duration measured, String what) {
        expect(measured.compareTo(limit) < 0, what + " is " + format(measured) + ", not under " + format(limit));
    }

    synchronized boolean allMet() {
        return missed.isEmpty();
    }

    synchronized void print() {
        rows.forEach((table, lines) -> {
            System.out.println("\n### " + table.title() + "\n");
            System.out.println(line(Stream.of(table.columns())));
            System.out.println(
                    "|" + "---|".repeat(table.labels()) + "---:|".repeat(table.columns().length - table.labels()));
            lines.forEach(System.out::println);
        });
        missed.forEach(target -> System.out.println("\nMissed: " + target));
    }

    private static String line(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String format(Object cell) {
        if (cell instanceof Duration time) {
            double ms = time.toNanos() / 1e6;
            return ms >= 1000
                    ? String.format(Locale.ROOT, "%.1f s", ms / 1000)
                    : String.format(Locale.ROOT, ms >= 100 ? "%.0f ms" : "%.1f ms", ms);
        }
        return cell instanceof Number ? String.format(Locale.ROOT, "%,d", cell) : cell.toString();
    }
}
