package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.admin.body.Json;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Descriptors;
import io.sluice.model.ErrorCode;
import io.sluice.model.SubscriptionSettings;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Effect;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be said of the console without a browser. */
class ConsoleFilesTest {
    private static final Path SOURCE = Path.of("src/main/resources/io/sluice/admin/console");
    private static final Pattern PHRASE = Pattern.compile("\\b(?:t\\(|plural\\([^\"]*\"[^\"]*\",)\\s*\"([^\"]*)\"");
    private static final Pattern TRANSLATION = Pattern.compile("\"([^\"]*)\":\\s*\"([^\"]*)\",");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\w+}");

    @Test
    void everyPhraseHasItsChineseWithTheSameValues() throws IOException {
        Map<String, String> chinese = TRANSLATION
                .matcher(Files.readString(SOURCE.resolve("core/zh.js")))
                .results()
                .collect(Collectors.toMap(entry -> entry.group(1), entry -> entry.group(2)));
        Set<String> used = sources().stream()
                .flatMap(source -> PHRASE.matcher(source).results())
                .map(phrase -> phrase.group(1))
                .collect(Collectors.toCollection(HashSet::new));
        Stream.of(TopicSettings.class, GroupSettings.class, SubscriptionSettings.class)
                .flatMap(type -> Descriptors.of(type).all().stream())
                .flatMap(setting -> Stream.of(setting.label(), setting.help(), setting.whenUnset()))
                .filter(Objects::nonNull)
                .forEach(used::add);

        assertThat(chinese.keySet()).isNotEmpty().containsExactlyInAnyOrderElementsOf(used);
        chinese.forEach((english, translated) ->
                assertThat(placeholders(translated)).as(english).isEqualTo(placeholders(english)));
    }

    /** A code without words would be shown raw, and in English. */
    @Test
    void everyCodeOfTheNodeHasItsWords() throws IOException {
        assertThat(keysIn("core/errors.js"))
                .containsAll(Stream.of(ErrorCode.values()).map(Enum::name).toList());
        assertThat(keysIn("pages/alerts/kinds.js")).containsAll(namesOf(Alert.Kind.values()));
        assertThat(keysIn("ui/effects.js")).containsAll(namesOf(Effect.Kind.values()));
        assertThat(keysIn("core/actions.js")).containsAll(namesOf(AuditEntry.Action.values()));
    }

    /** The formatter leaves templates and comments as they are. */
    @Test
    void noLineIsLong() throws IOException {
        assertThat(sources().stream().flatMap(String::lines).filter(line -> line.length() > 120))
                .isEmpty();
    }

    @Test
    void onlyItsOwnFilesAreServedUnderAStrictPolicy(@TempDir Path directory) {
        try (TestNode node = TestNode.start(directory)) {
            Http http = Http.to(node);
            Http.Answer script = http.get("/console/main.js").expect(200);

            assertThat(http.get("/").expect(200).header("Content-Security-Policy"))
                    .contains("default-src 'self'", "require-trusted-types-for 'script'")
                    .doesNotContain("unsafe");
            assertThat(script.header("Content-Type")).startsWith("text/javascript");
            http.send(http.request("/console/main.js").header("If-None-Match", script.header("ETag")))
                    .join()
                    .expect(304);
            http.send(http.request("/console/core/api.js").header("If-None-Match", script.header("ETag")))
                    .join()
                    .expect(200);
            for (String path : List.of("", "core", "none.js", "..%2Fdocs%2Fstart.js", "lib/uplot/..%2Fpackage.json")) {
                http.get("/console/" + path).expectProblem(404, "INVALID_REQUEST");
            }
        }
    }

    private static List<String> sources() throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.walk(SOURCE)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.add(Files.readString(file));
            }
        }
        return texts;
    }

    private static Set<String> placeholders(String text) {
        return PLACEHOLDER.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    private static List<String> keysIn(String file) throws IOException {
        return Pattern.compile("(?m)^  \"?([\\w-]+)\"?:")
                .matcher(Files.readString(SOURCE.resolve(file)))
                .results()
                .map(key -> key.group(1))
                .toList();
    }

    private static List<String> namesOf(Enum<?>[] constants) {
        return Stream.of(constants).map(Json::name).toList();
    }
}
