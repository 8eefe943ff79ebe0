package io.sluice.cli.terminal;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Table} with a row for each item, so that a heading stands beside the code for its cells. */
public final class Columns<T> {
    private final Collection<T> items;
    private final Map<String, Function<T, @Nullable Object>> cells = new LinkedHashMap<>();

    public Columns(Collection<T> items) {
        this.items = items;
    }

    public Columns<T> add(String heading, Function<T, @Nullable Object> cell) {
        cells.put(heading, cell);
        return this;
    }

    public void printTo(Output out) {
        Table table = new Table().row(cells.keySet().toArray());
        items.forEach(item ->
                table.row(cells.values().stream().map(cell -> cell.apply(item)).toArray()));
        table.printTo(out);
    }
}
