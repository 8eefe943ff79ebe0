package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.admin.body.Json;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.SubscriptionSettings;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A setting needs only its descriptor to work in the CLI, the API, its schema and manifests. */
class EverySettingTest {
    record Case(
            String update,
            String show,
            String path,
            String pointer,
            String schema,
            Descriptor<?> setting,
            Class<?> type) {
        String option() {
            return setting.name()
                    .replaceFirst("Ms$", "")
                    .replaceAll("[A-Z]", "-$0")
                    .toLowerCase(Locale.ROOT);
        }

        JsonNode value() {
            return http.get(path).json().at(pointer + "/" + setting.name());
        }

        @Override
        public String toString() {
            return update + " " + setting.name();
        }
    }

    /** As it is typed, and as the API has it. */
    record Sample(String typed, String json) {}

    @TempDir
    static Path directory;

    private static TestNode node;
    private static Cli cli;
    private static Http http;

    @BeforeAll
    static void start() {
        node = TestNode.start(directory.resolve("data"));
        cli = Cli.to(node);
        http = Http.to(node);
        cli.ok("topic create orders");
        cli.ok("group create billing");
        cli.ok("group subscribe billing orders");
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    static Stream<Case> settings() {
        return Stream.of(
                        of(
                                TopicSettings.class,
                                "topic update orders",
                                "topic show orders",
                                "topics/orders",
                                "",
                                "TopicChange"),
                        of(
                                GroupSettings.class,
                                "group update billing",
                                "group show billing",
                                "groups/billing",
                                "",
                                "GroupChange"),
                        of(
                                SubscriptionSettings.class,
                                "group set billing orders",
                                "group show billing",
                                "groups/billing/subscriptions/orders",
                                "/settings",
                                "SubscriptionChange"))
                .flatMap(cases -> cases);
    }

    @ParameterizedTest
    @MethodSource("settings")
    void itIsSetShownExportedAppliedAndCleared(Case each) throws IOException {
        Sample sample = sample(each);
        JsonNode unset = each.value();
        Path manifest = directory.resolve("manifest.yaml");

        cli.ok(each.update() + " --" + each.option(), sample.typed());
        assertThat(each.value()).isEqualTo(Http.parse(sample.json())).isNotEqualTo(unset);
        if (each.setting().onlyIf() == null) {
            assertThat(cli.ok(each.show()))
                    .containsPattern("(?m)^" + each.setting().label() + "  +\\S");
        }
        Files.writeString(manifest, cli.ok("topic export"));

        cli.ok(each.update() + " --clear " + each.option());
        assertThat(each.value()).isEqualTo(unset);

        cli.ok("topic apply " + manifest);
        assertThat(each.value()).isEqualTo(each.setting().name().equals("paused") ? unset : Http.parse(sample.json()));
        http.call("PATCH", each.path(), "{'clear':['" + each.setting().name() + "']}")
                .expect(200);
        assertThat(each.value()).isEqualTo(unset);
        assertThat(http.get("/openapi.json")
                        .text("/components/schemas/%s/properties/%s/description"
                                .formatted(each.schema(), each.setting().name())))
                .isEqualTo(each.setting().help());
    }

    private static Stream<Case> of(
            Class<?> record, String update, String show, String path, String pointer, String schema) {
        Descriptors settings = Descriptors.of(record);
        return settings.all().stream()
                .map(setting -> new Case(
                        update,
                        show,
                        path,
                        pointer,
                        schema,
                        setting,
                        settings.componentOf(setting.name()).getType()));
    }

    private static Sample sample(Case each) {
        return switch (each.setting().domain().kind()) {
            case TEXT -> new Sample("http://127.0.0.1/a", "\"http://127.0.0.1/a\"");
            case NUMBER -> new Sample("7", "7");
            case DURATION -> new Sample("1h", "3600000");
            case RETENTION -> new Sample("unlimited", "-1");
            case SIZE -> new Sample("1.5GiB", "1610612736");
            case FLAG -> new Sample("true", "true");
            case CHOICE ->
                new Sample(
                        Json.names(each.type()).get(1),
                        '"' + Json.names(each.type()).get(1) + '"');
            case LIST -> new Sample("10.0.0.0/8, 10.1.0.0/16", "[\"10.0.0.0/8\", \"10.1.0.0/16\"]");
            case DURATIONS -> new Sample("1s,1m", "[1000, 60000]");
            case PAIRS -> new Sample("a=b=c", "{\"a\": \"b=c\"}");
        };
    }
}
