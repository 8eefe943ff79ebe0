package summary;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The rates as an SVG: a group of bars for each case, on a scale of its own, with the range of the runs marked. */
final class Chart {
    private static final String RATE = "msg_per_s";
    private static final int WIDTH = 720;
    private static final int BARS_AT = 210;
    private static final int LONGEST_BAR = 420;
    private static final int LINE = 18;

    private record Look(String name, String colour) {}

    private static final Map<String, Look> LOOKS = Map.of(
            "sluice", new Look("Sluice", "#0b7285"),
            "rocketmq", new Look("RocketMQ", "#e8a15c"),
            "kafka", new Look("Kafka", "#adb5bd"));

    private final StringBuilder shapes = new StringBuilder();
    private int y = 44;

    private Chart() {}

    static String of(Results results) {
        Chart chart = new Chart();
        chart.add("<text x='12' y='24' font-size='14'>Messages a second: the median, and the range of the runs</text>");
        results.rows().stream()
                .map(Row::caseName)
                .distinct()
                .forEach(name -> chart.addCase(results.in(name).stream()
                        .filter(row -> LOOKS.containsKey(row.broker()) && !Double.isNaN(row.median(RATE)))
                        .filter(row -> row.median("rate") == 0) // a run at a fixed --rate has no speed to compare
                        .toList()));
        return """
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """.formatted(WIDTH, chart.y, chart.shapes);
    }

    private void addCase(List<Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        double scale = LONGEST_BAR
                / rows.stream().mapToDouble(row -> row.highest(RATE)).max().orElseThrow();
        add(
                "<text x='12' y='%d' font-weight='bold'>%s</text>",
                y + 11, rows.get(0).caseName());
        for (Row row : rows) {
            Look look = LOOKS.get(row.broker());
            double lowestAt = BARS_AT + scale * row.lowest(RATE);
            double highestAt = BARS_AT + scale * row.highest(RATE);
            add("<text x='%d' y='%d' text-anchor='end'>%s</text>", BARS_AT - 8, y + 11, look.name());
            add(
                    "<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>",
                    BARS_AT, y, scale * row.median(RATE), look.colour());
            add("<path d='M%.1f %dH%.1f' stroke='black'/>", lowestAt, y + 7, highestAt);
            add("<text x='%.1f' y='%d'>%,.0f</text>", highestAt + 6, y + 11, row.median(RATE));
            y += LINE;
        }
        y += LINE / 2;
    }

    private void add(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
