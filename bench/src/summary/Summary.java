package summary;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/** Prints the JSON lines of {@code bench/compare} as Markdown tables of medians, with ratios to RocketMQ. */
public final class Summary {
    private static final String BASELINE = "rocketmq";
    private static final String STARTUP = "startup";
    private static final int DISTURBED_CPU_PCT = 10;

    private static final List<Figure> LOAD_FIGURES = List.of(
            new Figure("msg_per_s", "Messages/s", "%,.0f"),
            new Figure("broker_cpu_us", "Broker CPU, us/message", "%,.2f"),
            new Figure("p50_ms", "p50, ms", "%,.2f"),
            new Figure("p99_ms", "p99, ms", "%,.2f"));
    private static final List<Figure> STARTUP_FIGURES = List.of(
            new Figure("ready_ms", "Ready, ms", "%,.0f"), new Figure("idle_rss_mib", "Idle resident, MiB", "%,.0f"));

    private record Figure(String field, String title, String format) {}

    private record Contender(String caseName, String broker, String client) {}

    /** All the runs of one contender. */
    private record Row(Contender contender, List<JsonNode> runs) {
        /** A run that lost messages, or could not be made, has no figures worth having. */
        OptionalDouble median(Figure figure) {
            double[] values = runs.stream()
                    .filter(run -> !failed(run) && run.path(figure.field()).isNumber())
                    .mapToDouble(run -> run.path(figure.field()).asDouble())
                    .sorted()
                    .toArray();
            return values.length == 0
                    ? OptionalDouble.empty()
                    : OptionalDouble.of((values[(values.length - 1) / 2] + values[values.length / 2]) / 2);
        }

        String remarks() {
            List<String> remarks = new ArrayList<>();
            remark(remarks, "failed", Row::failed);
            remark(remarks, "with send errors", run -> run.path("errors").asLong() > 0);
            remark(remarks, "capped", run -> run.path("capped").asBoolean());
            remark(remarks, "disturbed", run -> run.path("other_cpu_pct").asInt() > DISTURBED_CPU_PCT);
            return remarks.isEmpty() ? "" : " (" + String.join(", ", remarks) + ")";
        }

        private void remark(List<String> remarks, String what, Predicate<JsonNode> applies) {
            long count = runs.stream().filter(applies).count();
            if (count > 0) {
                remarks.add(count + " " + what);
            }
        }

        private static boolean failed(JsonNode run) {
            return run.path("status").asInt() != 0;
        }
    }

    private Summary() {}

    public static void main(String[] args) throws IOException {
        List<JsonNode> runs = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(new File(args[0]))
                .readAll();
        Map<Contender, Row> rows = new LinkedHashMap<>();
        for (JsonNode run : runs) {
            Contender contender = new Contender(
                    run.path("case").asText(),
                    run.path("broker").asText(),
                    run.path("client").asText());
            rows.computeIfAbsent(contender, key -> new Row(key, new ArrayList<>()))
                    .runs()
                    .add(run);
        }
        Predicate<Row> isStartup = row -> row.contender().caseName().equals(STARTUP);
        printTable(rows.values().stream().filter(isStartup.negate()).toList(), LOAD_FIGURES);
        printTable(rows.values().stream().filter(isStartup).toList(), STARTUP_FIGURES);
    }

    private static void printTable(List<Row> rows, List<Figure> figures) {
        if (rows.isEmpty()) {
            return;
        }
        List<String> titles = new ArrayList<>(List.of("Case", "Broker", "Client", "Runs"));
        figures.forEach(figure -> titles.add(figure.title()));
        List<String> alignments = new ArrayList<>(Collections.nCopies(titles.size() - figures.size(), "---"));
        alignments.addAll(Collections.nCopies(figures.size(), "---:"));
        printLine(titles);
        printLine(alignments);
        for (Row row : rows) {
            Contender contender = row.contender();
            List<String> cells = new ArrayList<>(List.of(contender.caseName(), contender.broker(), contender.client()));
            cells.add(row.runs().size() + row.remarks());
            figures.forEach(figure -> cells.add(cell(row, figure, rows)));
            printLine(cells);
        }
        System.out.println();
    }

    private static String cell(Row row, Figure figure, List<Row> rows) {
        OptionalDouble median = row.median(figure);
        if (median.isEmpty()) {
            return "";
        }
        String text = String.format(Locale.ROOT, figure.format(), median.getAsDouble());
        double baseline = rows.stream()
                .filter(other -> other.contender().broker().equals(BASELINE))
                .filter(other ->
                        other.contender().caseName().equals(row.contender().caseName()))
                .mapToDouble(other -> other.median(figure).orElse(0))
                .findFirst()
                .orElse(0);
        if (baseline == 0 || row.contender().broker().equals(BASELINE)) {
            return text;
        }
        return String.format(Locale.ROOT, "%s (%.2fx)", text, median.getAsDouble() / baseline);
    }

    private static void printLine(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
