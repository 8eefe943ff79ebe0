package io.sluice.ops.topic;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.sluice.config.FileText;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The topics' names in a text: one a line, or a column of a table as a spreadsheet saves or copies it.
 *
 * @param column a heading, or a number from 1; null looks for a heading that says topic or name
 * @param warnings hears of each row that has something in it and gives no name
 */
public record NameTable(String text, @Nullable String column, Consumer<String> warnings) {
    private static final Pattern TOPIC_HEADING = Pattern.compile("(?i)topics?([ _-]?names?)?|主题(名称?)?");
    private static final Pattern NAME_HEADING = Pattern.compile("(?i)names?|名称");
    private static final int MAX_TITLE_ROWS = 20;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t');

    private record Row(int line, List<String> cells) {
        /** A table may number its rows as "#12", under the heading "#". */
        boolean isComment() {
            return cell(0).startsWith("#") && (filled() == 1 || !cell(0).matches("#[0-9]*"));
        }

        String cell(int index) {
            return index < cells.size() ? cells.get(index) : "";
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    /** Where the names begin. */
    private record Start(int row, int column) {}

    /**
     * Throws {@code INVALID_REQUEST}. The separator is the one under which a heading is found; failing that, the one
     * that parts most cells.
     */
    public List<String> read() {
        List<List<Row>> readings = new ArrayList<>();
        SluiceException unreadable = null;
        for (char separator : SEPARATORS) {
            try {
                readings.add(rows(text, separator));
            } catch (IOException e) {
                unreadable = fault("It is not a table: "
                        + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            }
        }
        readings.sort(Comparator.comparingInt((List<Row> rows) ->
                -rows.stream().mapToInt(row -> row.cells.size()).sum()));
        for (List<Row> rows : readings) {
            Start start = belowHeading(rows);
            if (start != null) {
                return names(rows, start);
            }
        }
        if (unreadable != null && readings.stream().flatMap(List::stream).allMatch(row -> row.filled() == 1)) {
            throw unreadable;
        }
        return names(readings.get(0), withoutHeading(readings.get(0)));
    }

    private @Nullable Start belowHeading(List<Row> rows) {
        List<Pattern> headings = column == null || number() > 0
                ? List.of(TOPIC_HEADING, NAME_HEADING)
                : List.of(Pattern.compile(Pattern.quote(column), Pattern.CASE_INSENSITIVE));
        for (Pattern heading : headings) {
            for (int row = 0; row < Math.min(rows.size(), MAX_TITLE_ROWS); row++) {
                List<String> cells = rows.get(row).cells;
                for (int index = 0; index < cells.size(); index++) {
                    if (heading.matcher(cells.get(index)).matches()
                            && (number() == 0 || number() == index + 1)
                            && !isAmongNames(rows, row, index)) {
                        return new Start(row + 1, index);
                    }
                }
            }
        }
        return null;
    }

    /** A topic may be called "names", and the topics above it must not be taken for a title. */
    private static boolean isAmongNames(List<Row> rows, int row, int index) {
        return row > 0
                && rows.subList(0, row).stream()
                        .allMatch(above -> isName(above.cell(index))
                                && above.filled() == rows.get(row).filled());
    }

    private Start withoutHeading(List<Row> rows) {
        if (number() > 0) {
            return new Start(0, number() - 1);
        }
        if (column != null) {
            throw fault("It has no column with the heading " + Text.quote(column) + ".");
        }
        for (Row row : rows) {
            if (row.filled() > 1 || row.cell(0).isEmpty()) {
                throw fault("Line %s has several columns, and no heading says 'topic'. Choose a column."
                        .formatted(row.line));
            }
        }
        return new Start(0, 0);
    }

    private List<String> names(List<Row> rows, Start start) {
        List<String> names = new ArrayList<>();
        for (Row row : rows.subList(start.row, rows.size())) {
            String name = row.cell(start.column);
            if (FileText.isUndecoded(name)) {
                throw fault("Line " + row.line + " " + FileText.UNDECODED);
            }
            if (name.isEmpty()) {
                warnings.accept(
                        "Line %s is left out: it has no name in column %s.".formatted(row.line, start.column + 1));
            } else {
                names.add(checked(name, row.line));
            }
        }
        return names;
    }

    private String checked(String name, int line) {
        try {
            return Names.checkTopic(name);
        } catch (SluiceException e) {
            throw fault("Line " + line + ": " + e.getMessage());
        }
    }

    /** Without those that are empty, and without comments. */
    private static List<Row> rows(String text, char separator) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (CsvParser parser =
                new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES).createParser(text)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            while (parser.nextToken() != null) {
                List<String> cells = new ArrayList<>();
                int line = parser.currentLocation().getLineNr();
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    cells.add(parser.getText().replace('\u00a0', ' ').strip());
                }
                Row row = new Row(line, cells);
                if (row.filled() > 0 && !row.isComment()) {
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    private static boolean isName(String text) {
        try {
            Names.checkTopic(text);
            return true;
        } catch (SluiceException e) {
            return false;
        }
    }

    /** 0 unless the column is given by its number. */
    private int number() {
        return column != null && column.matches("[0-9]{1,4}") ? Integer.parseInt(column) : 0;
    }

    private static SluiceException fault(String sentence) {
        return ErrorCode.INVALID_REQUEST.exception(sentence);
    }
}
