package io.sluice;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.heap.HeapLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsPageTest {
    private static final Path PAGE = Path.of("docs/limits.md");
    private static final Path TESTS_OF_ROWS = Path.of("src/test/resources/limit-tests.txt");
    private static final String HEAP_HEADING = "## The heap";
    private static final String UNTESTED = "untested: ";
    private static final long MIB = 1 << 20;

    /** In the order of the page's last table. */
    private static final List<HeapLimit> HEAP_ROWS = List.of(
            HeapLimit.OFFSETS,
            HeapLimit.BROADCAST_OFFSETS,
            HeapLimit.QUEUES,
            HeapLimit.GROUP_QUEUES,
            HeapLimit.SEQUENCES,
            HeapLimit.LOCKS,
            HeapLimit.LEASES,
            HeapLimit.RECALLS,
            HeapLimit.TRANSACTIONS,
            HeapLimit.TRANSACTION_OUTCOMES,
            HeapLimit.RELEASED_RANGES,
            HeapLimit.CONNECTIONS,
            HeapLimit.GRPC_CALLS,
            HeapLimit.ROUTE_WATCHES,
            HeapLimit.CATALOG,
            HeapLimit.HTTP,
            HeapLimit.WRITES_IN_FLIGHT,
            HeapLimit.FORWARDED,
            HeapLimit.ARCHIVE,
            HeapLimit.SEGMENT_INDEX);

    @Test
    void everyRowHasTestsThatExist() throws IOException {
        Map<String, String> testsOfRows = Files.readAllLines(TESTS_OF_ROWS).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" => "))
                .collect(toMap(parts -> parts[0], parts -> parts[1]));
        Map<String, Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
            sources = files.filter(file -> file.toString().endsWith("Test.java"))
                    .collect(toMap(file -> file.getFileName().toString().replace(".java", ""), file -> file));
        }

        assertThat(rows(Files.readString(PAGE).split(HEAP_HEADING)[0]))
                .map(cells -> cells.get(0))
                .containsExactlyInAnyOrderElementsOf(testsOfRows.keySet());
        assertThat(testsOfRows.values())
                .filteredOn(tests -> tests.startsWith(UNTESTED))
                .hasSize(1);
        assertThat(testsOfRows.values())
                .filteredOn(tests -> !tests.startsWith(UNTESTED))
                .flatMap(tests -> List.of(tests.split(" ")))
                .allSatisfy(test -> {
                    String[] classAndMethod = test.toString().split("\\.");
                    assertThat(sources.keySet()).contains(classAndMethod[0]);
                    boolean declared = Files.readString(sources.get(classAndMethod[0]))
                            .contains("\n    void " + classAndMethod[1] + "(");
                    assertThat(declared).as("%s exists", test).isTrue();
                });
    }

    @Test
    void theHeapTableHasTheCodesFigures() throws IOException {
        List<List<String>> rows = rows(Files.readString(PAGE).split(HEAP_HEADING)[1]);

        assertThat(HEAP_ROWS).containsExactlyInAnyOrder(HeapLimit.values());
        assertThat(rows).hasSameSizeAs(HEAP_ROWS);
        for (int i = 0; i < rows.size(); i++) {
            HeapLimit limit = HEAP_ROWS.get(i);
            List<String> cells = rows.get(i);
            if (!cells.get(2).isEmpty()) {
                assertThat(amount(cells.get(2))).as("bytes of %s", limit).isEqualTo(limit.entryBytes());
            }
            // The page rounds down, and a JVM reports a little less heap than -Xmx.
            assertThat(amount(cells.get(3)))
                    .as("%s in 256 MiB", limit)
                    .isCloseTo(limit.maxIn(256 * MIB), withinPercentage(10));
            assertThat(amount(cells.get(4)))
                    .as("%s in 1 GiB", limit)
                    .isCloseTo(limit.maxIn(1024 * MIB), withinPercentage(10));
            assertThat(amount(cells.get(5))).as("ceiling of %s", limit).isEqualTo(limit.ceiling());
        }
    }

    /** The cells of each row, without the tables' headings. */
    private static List<List<String>> rows(String markdown) {
        return markdown.lines()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| What |"))
                .map(line ->
                        Stream.of(line.split("\\|")).skip(1).map(String::strip).toList())
                .toList();
    }

    private static long amount(String cell) {
        return Long.parseLong(cell.replaceAll("\\D", "")) * (cell.endsWith("MiB") ? MIB : 1);
    }
}
