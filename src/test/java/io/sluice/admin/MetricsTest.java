package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final Pattern SAMPLE = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)(=~?)\"([^\"]*)\"");
    private static final Pattern SELECTOR = Pattern.compile("\\b([a-z_]\\w*)\\b(?! ?\\()(?:\\{([^}]*)})?");
    private static final Pattern GROUPING = Pattern.compile("by \\(([^)]*)\\)");
    private static final Pattern TEMPLATE = Pattern.compile("\\{\\{ ?(?:\\$labels\\.)?(\\w+) ?}}");

    /** Prometheus adds these itself. */
    private static final Set<String> TARGET_LABELS = Set.of("instance", "job");

    private static TestNode node;
    private static String scrape;

    private record Sample(String name, Map<String, String> labels, double value) {}

    /** It has no admin role at first, so that all that is counted comes through the other two. */
    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        node = TestNode.start(directory, "roles=namesrv,broker", "metricsPort=0");
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            for (String body : List.of("1", "2", "3")) {
                client.producer().send(Message.to("orders").body(body)).await().indefinitely();
            }
            try (BlockingReceiver receiver =
                    client.consumer("billing").subscribe("orders").openReceiver()) {
                for (int i = 0; i < 3; i++) {
                    assertThat(receiver.receive(Duration.ofSeconds(30))).isPresent();
                }
            }
        }
        try (RawClient namesrv = new RawClient(node.node().namesrvAddress())) {
            namesrv.call(105, "topic=absent");
        }
        scrape = monitoring().get("/metrics").expect(200).response().body();
        assertThat(monitoring().get("/health/ready").status()).isEqualTo(200);
        assertThat(monitoring().get("topics").status()).isEqualTo(404);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void theyCountWhatHappened() {
        assertThat(scrape)
                .contains(
                        "sluice_stored_messages_total{broker=\"broker-a\"} 3.0",
                        "sluice_delivered_messages_total{broker=\"broker-a\"} 3.0",
                        "sluice_topic_stored_messages_total{broker=\"broker-a\",topic=\"orders\"} 3.0",
                        "sluice_group_lag_messages{broker=\"broker-a\",group=\"billing\",topic=\"orders\"} 3.0",
                        "sluice_topic_creations_total{origin=\"automatic\"} 1.0",
                        "sluice_send_duration_seconds_bucket{broker=\"broker-a\",le=\"+Inf\"} 3");
        assertThat(samples(scrape))
                .filteredOn(sample -> sample.name().matches("sluice_(route_requests_total|\\w+_seconds_(sum|count))"))
                .hasSize(6)
                .allMatch(sample -> sample.value() > 0);
    }

    @Test
    void aFirstSendThatTheBrokerRefusesAtOnceIsCounted(@TempDir Path directory) {
        try (TestNode limited = TestNode.start(directory);
                SluiceClient client = SluiceClient.create(limited.namesrvAddress())) {
            Http.to(limited).call("PATCH", "limits", "{'maxPerMinute':1}").expect(200);

            List<CompletableFuture<Receipt>> sends = Stream.of("one", "two", "three")
                    .map(topic ->
                            client.producer().send(Message.to(topic).body("x")).subscribeAsCompletionStage())
                    .toList();
            long refused = sends.stream()
                    .filter(send ->
                            send.handle((receipt, failure) -> failure != null).join())
                    .count();

            assertThat(refused).isPositive();
            assertThat(Http.to(limited).get("/metrics").response().body())
                    .contains("sluice_refused_creations_total{reason=\"limit-reached\"} " + (double) refused);
        }
    }

    @Test
    void refusalsAreCountedAndSeriesAreBounded() {
        node.restart("roles=namesrv,broker,admin", "flushDiskType=ASYNC_FLUSH");
        Http http = Http.to(node);
        IntStream.range(0, 501)
                .forEach(i ->
                        http.post("topics", "{'name':'t" + i + "','queues':1}").expect(201));
        assertThat(http.get("/metrics").response().body())
                .contains(
                        "sluice_omitted_series{broker=\"broker-a\",kind=\"topic\"} 2.0",
                        "creations_total{origin=\"manual\"} 501.0");

        node.restart("autoCreateTopicEnable=false");
        Http.to(node).post("topics/wild/messages", "{'body':'x'}").expect(404);
        String after = monitoring().get("/metrics").response().body();
        assertThat(after).contains("sluice_refused_creations_total{reason=\"creation-disabled\"} 1.0");
        assertThat(samples(after))
                .filteredOn(sample -> sample.name().equals("sluice_topic_stored_bytes_total"))
                .hasSize(500);
    }

    @Test
    void theManualHasEveryMetric() throws IOException {
        List<String> names = samples(scrape).stream()
                .map(Sample::name)
                .filter(name -> name.startsWith("sluice_"))
                .map(name -> "`" + name.replaceAll("_(bucket|count|sum)$", "") + "`")
                .toList();
        assertThat(Files.readString(Path.of("docs/monitoring.md"))).contains(names);
    }

    @Test
    void theDashboardAndTheRulesUseOnlyMetricsAndLabelsThatExist() throws IOException {
        JsonNode dashboard = Http.parse(Files.readString(Path.of("conf/grafana-dashboard.json")));
        JsonNode rules = new YAMLMapper().readTree(Files.readString(Path.of("conf/prometheus-alerts.yml")));

        assertThat(dashboard.findParents("expr"))
                .hasSizeGreaterThan(20)
                .allSatisfy(target -> check(
                        target.get("expr").asText(), target.get("legendFormat").asText()));
        assertThat(rules.findParents("expr"))
                .hasSizeGreaterThan(10)
                .allSatisfy(rule -> check(
                        rule.get("expr").asText(),
                        rule.at("/annotations/summary").asText()));
        check(dashboard.at("/templating/list/1/query").asText().replaceAll(", instance", ""), "");
        for (String wrong : List.of(
                "sluice_stord_bytes_total",
                "sum by (queue) (sluice_timers)",
                "sluice_route_requests_total{result=\"lost\"}")) {
            assertThatThrownBy(() -> check(wrong, "")).isInstanceOf(AssertionError.class);
        }
    }

    /** Every selector must match a sample, and every label that is grouped by or shown must be on one of those. */
    private static void check(String expression, String template) {
        Set<String> labels = new HashSet<>(TARGET_LABELS);
        String bare = GROUPING.matcher(expression).replaceAll("").replaceAll("\\[[^]]*]|\\bor\\b| (?= )", "");
        for (MatchResult selector : SELECTOR.matcher(bare).results().toList()) {
            Map<String, String> wanted = labels(selector.group(2));
            wanted.keySet().removeAll(TARGET_LABELS);
            List<Sample> matching = samples(scrape + "\nup 1").stream()
                    .filter(sample -> sample.name().equals(selector.group(1)))
                    .filter(sample -> sample.labels().entrySet().containsAll(wanted.entrySet()))
                    .toList();
            assertThat(matching).as("%s in %s", selector.group(), expression).isNotEmpty();
            labels.addAll(matching.get(0).labels().keySet());
        }
        GROUPING.matcher(expression)
                .results()
                .forEach(by ->
                        assertThat(labels).as(expression).contains(by.group(1).split(", ")));
        TEMPLATE.matcher(template)
                .results()
                .forEach(shown -> assertThat(labels).as(template).contains(shown.group(1)));
    }

    private static List<Sample> samples(String text) {
        return text.lines()
                .map(SAMPLE::matcher)
                .filter(Matcher::matches)
                .map(line -> new Sample(line.group(1), labels(line.group(2)), Double.parseDouble(line.group(3))))
                .toList();
    }

    private static Map<String, String> labels(String text) {
        return MATCHER.matcher(text == null ? "" : text)
                .results()
                .collect(Collectors.toMap(label -> label.group(1), label -> label.group(3)));
    }

    private static Http monitoring() {
        return new Http(node.node().metricsAddress());
    }
}
