package io.sluice.cli.terminal;

import io.sluice.admin.body.Json;
import io.sluice.model.Text;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. */
public final class Table {
    private static final int GAP = 2;

    private final List<List<String>> rows = new ArrayList<>();

    /** Every row has the same number of cells. A constant has its name in the API, and what is absent is a dash. */
    public Table row(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells).map(cell -> Text.escape(text(cell))).toList());
        return this;
    }

    /** A name and its value, unless that is null or empty. */
    public Table rowIfAny(String name, @Nullable Object value) {
        return value == null || value.toString().isEmpty() ? this : row(name, value);
    }

    public static String text(@Nullable Object cell) {
        if (cell instanceof Collection<?> items) {
            return items.isEmpty() ? "-" : items.stream().map(Table::text).collect(Collectors.joining(","));
        }
        return cell instanceof Enum<?> constant ? Json.name(constant) : Objects.toString(cell, "-");
    }

    /** A figure that lacks those brokers' share is marked. */
    public static String partial(Object figure, List<String> missingBrokers) {
        return (missingBrokers.isEmpty() ? "" : ">=") + text(figure);
    }

    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public void printTo(Output out) {
        printTo(out, "");
    }

    public void printTo(Output out, String indent) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int i = 0; i < widths.length; i++) {
                line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + GAP));
            }
            out.line(line.toString().stripTrailing());
        }
    }
}
