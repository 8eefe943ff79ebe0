package summary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Prints the runs of {@code bench/compare} as Markdown tables of medians, and draws their chart. */
public final class Summary {
    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

    /** With {@code spread}, the lowest and highest runs follow the median. */
    private record Figure(String field, String title, String format, boolean spread) {
        Figure(String field, String title, String format) {
            this(field, title, format, false);
        }

        String of(Row row) {
            if (Double.isNaN(row.median(field))) {
                return "";
            }
            String shape = spread && row.runs().size() > 1 ? "%1$s (%1$s–%1$s)".formatted(format) : format;
            return String.format(Locale.ROOT, shape, row.median(field), row.lowest(field), row.highest(field));
        }
    }

    /** A table has the rows that have its first figure. */
    private static final List<List<Figure>> TABLES = List.of(
            List.of(
                    new Figure("msg_per_s", "Messages a second", "%,.0f", true),
                    new Figure("broker_cpu_us", "Broker CPU, µs", "%,.2f"),
                    new Figure("client_cpu_us", "Client CPU, µs", "%,.2f"),
                    new Figure("p99_ms", "p99, ms", "%,.1f", true),
                    new Figure("broker_anon_mib", "Memory, MiB", "%,.0f"),
                    new Figure("gc_p99_ms", "Pause p99, ms", "%,.1f")),
            List.of(
                    new Figure("writer_cpu_us", "Writer, µs", "%.2f"),
                    new Figure("sync_cpu_us", "Sync", "%.2f"),
                    new Figure("sealer_cpu_us", "Sealing", "%.2f"),
                    new Figure("timers_cpu_us", "Timers", "%.2f"),
                    new Figure("collector_cpu_us", "Collector", "%.2f"),
                    new Figure("loops_cpu_us", "Event loops", "%.2f"),
                    new Figure("readers_cpu_us", "Readers", "%.2f")),
            List.of(
                    new Figure("live_alone_p99_ms", "A producer's p99 alone, ms", "%,.2f", true),
                    new Figure("live_p99_ms", "Beside the drain, ms", "%,.2f", true)),
            List.of(
                    new Figure("ready_ms", "Ready, ms", "%,.0f", true),
                    new Figure("idle_rss_mib", "Idle resident, MiB", "%,.0f")),
            List.of(
                    new Figure("count", "Count", "%,.0f"),
                    new Figure("first_s", "First tenth, s", "%.2f"),
                    new Figure("fifth_s", "Fifth, s", "%.2f"),
                    new Figure("last_s", "Last, s", "%.2f"),
                    new Figure("all_s", "All, s", "%.1f"),
                    new Figure("first_heap_mib", "Live heap after a tenth, MiB", "%.1f"),
                    new Figure("heap_mib", "After all, MiB", "%.1f")),
            List.of(
                    new Figure("log_mib", "Log, MiB", "%,.0f"),
                    new Figure("rss_mib", "Resident, MiB", "%,.0f"),
                    new Figure("heap_mib", "Live heap, MiB", "%,.0f"),
                    new Figure("threads", "Threads", "%,.0f"),
                    new Figure("files", "File handles", "%,.0f")));

    private Summary() {}

    /** The arguments are {@code RESULTS CHART}. */
    public static void main(String[] args) throws IOException {
        Results results = Results.read(Path.of(args[0]));
        print(
                List.of("Target", "Aim", "Measured", ""),
                1,
                Target.all(results).stream().map(Target::cells).toList());
        for (List<Figure> figures : TABLES) {
            List<String> titles = new ArrayList<>(List.of("Case", "Broker", "With", "Runs"));
            figures.forEach(figure -> titles.add(figure.title()));
            print(
                    titles,
                    titles.size() - figures.size(),
                    results.rows().stream()
                            .filter(row -> !figures.get(0).of(row).isEmpty())
                            .map(row -> cells(row, figures))
                            .toList());
        }
        print(
                List.of("No good run of", "Broker", "With", "Runs"),
                4,
                results.rows().stream()
                        .filter(row -> Double.isNaN(row.median("status")))
                        .map(row -> cells(row, List.of()))
                        .toList());
        Files.writeString(Path.of(args[1]), Chart.of(results));
    }

    private static List<String> cells(Row row, List<Figure> figures) {
        List<String> cells = new ArrayList<>(List.of(row.caseName(), row.broker(), row.client(), row.describeRuns()));
        figures.forEach(figure -> cells.add(figure.of(row)));
        return cells;
    }

    private static void print(List<String> titles, int textColumns, List<List<String>> lines) {
        if (lines.isEmpty()) {
            return;
        }
        List<String> alignments = new ArrayList<>(Collections.nCopies(textColumns, "---"));
        alignments.addAll(Collections.nCopies(titles.size() - textColumns, "---:"));
        printLine(titles);
        printLine(alignments);
        lines.forEach(Summary::printLine);
        OUT.println();
    }

    private static void printLine(List<String> cells) {
        OUT.println("| " + String.join(" | ", cells) + " |");
    }
}
