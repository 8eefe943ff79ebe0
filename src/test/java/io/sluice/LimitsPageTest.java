package io.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsPageTest {
    private static final String UNTESTED = " | Not tested: ";
    private static final Pattern TEST = Pattern.compile("`(\\w+Test)\\.(\\w+)`");

    @Test
    void everyRowNamesTestsThatExist() throws IOException {
        Map<String, Path> sources;
        try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
            sources = files.filter(file -> file.toString().endsWith("Test.java"))
                    .collect(Collectors.toMap(file -> file.getFileName().toString(), file -> file));
        }
        List<String> rows = Files.readAllLines(Path.of("docs/limits.md")).stream()
                .takeWhile(line -> !line.startsWith("## "))
                .filter(line -> line.startsWith("|") && !line.startsWith("| **"))
                .skip(2)
                .toList();

        assertThat(rows)
                .filteredOn(row -> row.contains(UNTESTED))
                .as("the rows that say why they have no test")
                .hasSize(1);
        assertThat(rows).filteredOn(row -> !row.contains(UNTESTED)).allSatisfy(row -> {
            List<MatchResult> tests = TEST.matcher(row.substring(row.lastIndexOf(" | ")))
                    .results()
                    .toList();
            assertThat(tests).as("the tests of its last cell").isNotEmpty();
            for (MatchResult test : tests) {
                assertThat(sources.keySet()).contains(test.group(1) + ".java");
                boolean declared = Files.readString(sources.get(test.group(1) + ".java"))
                        .contains("\n    void " + test.group(2) + "(");
                assertThat(declared).as("%s exists", test.group()).isTrue();
            }
        });
    }
}
