package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.terminal.Exit;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GovernanceCommandsTest {
    @TempDir
    Path directory;

    private TestNode node;
    private Cli cli;
    private Http http;

    @BeforeEach
    void start() {
        node = TestNode.start(directory.resolve("data"));
        cli = Cli.to(node);
        http = Http.to(node);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void topicsAreFilteredAndRankedAcrossPages() {
        cli.ok("topic create orders --owners shop,payments --labels tier=gold --description", "<b>paid</b>");
        cli.ok("topic create clicks --owners shop --labels tier=bulk");
        cli.ok("message publish stray one two three");
        cli.ok("message publish orders one");
        cli.ok("group create billing --owners payments");
        cli.ok("group subscribe billing stray --start earliest");
        cli.ok("group subscribe billing orders --start earliest");
        cli.ok("baseline add orders clicks planned");

        assertThat(names("topic list --owner shop")).containsExactly("clicks", "orders");
        assertThat(names("topic list --label tier=gold")).containsExactly("orders");
        assertThat(names("topic list --label tier --search CLI")).containsExactly("clicks");
        assertThat(names("topic list --wild"))
                .isEqualTo(names("topic list --origin automatic"))
                .containsExactly("stray");
        assertThat(names("topic list --sort backlog --limit 2")).containsExactly("stray", "orders");
        assertThat(http.get("topics?sort=created&system=false&limit=1&cursor=1").text("/items/0/name"))
                .isEqualTo("clicks");
        assertThat(names("group list --owner payments")).containsExactly("billing");
        assertThat(names("group list --owner shop")).isEmpty();
        assertThat(cli.ok("baseline list --missing")).isEqualTo("planned\n");
        assertThat(cli.ok("topic show orders")).contains("<b>paid</b>", "tier=gold", "billing", "backlog of 1");

        cli.ok("topic update orders --owners", "");
        assertThat(names("topic list --owner shop")).containsExactly("clicks");
        assertThat(names("topic list --label tier=gold")).containsExactly("orders");
    }

    @Test
    void anExplanationNamesEachThingThatStandsInTheWay() {
        cli.ok("message publish orders one");
        assertThat(cli.ok("topic explain orders")).contains("8 write queues", "first send", "The name servers agree.");
        assertThat(obstacles("refunds")).isEmpty();
        assertThat(obstacles("a%20b")).containsExactly("name");

        cli.ok("config set autoCreateTopicEnable=false perm=4");
        cli.ok("rule set ref* refuse --note", "ask the platform team");
        cli.ok("rule limits --max-topics 1");
        cli.ok("broker update broker-a --mode read-only");

        assertThat(obstacles("refunds")).containsExactly("switch", "rule", "limits", "brokers", "permission");
        assertThat(cli.ok("topic explain refunds")).contains("ask the platform team");
        assertThat(obstacles("orders")).containsExactly("brokers");
    }

    @Test
    void anExportRebuildsTopicsAndGroupsElsewhere() {
        cli.ok(
                "topic create orders --queues 3 --retention 1h --owners shop --labels no=true --description",
                "a: 'b'\n# 订单");
        cli.ok("topic create 1e3 --read-queues 4 --write-queues 2 --perm 4");
        cli.ok("group create billing --mode broadcast --deny 10.0.0.0/8 --retries 2");
        cli.ok("group subscribe billing orders --start earliest --concurrency 8");
        String exported = cli.ok("topic export");

        try (TestNode other = TestNode.start(directory.resolve("other"))) {
            Cli there = Cli.to(other);
            assertThat(there.pipe(exported, "topic apply - --dry-run").expect(0).out())
                    .contains("Changes: 4.");
            there.run("topic show orders").expect(Exit.NOT_FOUND);
            there.pipe(exported, "topic apply -").expect(0);

            assertThat(there.ok("topic export")).isEqualTo(exported);
            assertThat(there.pipe(cli.ok("topic export --json"), "topic apply -")
                            .out())
                    .contains("Changes: 0. Unchanged: 4.");
        }
    }

    @Test
    void oneMistakeInAManifestChangesNothing() {
        Map.of(
                        "  - {name: b, queues: 0}", "the topic 'b'",
                        "  - {name: b, queus: 2}", "topics[1].queus",
                        "  - {name: a}", "listed twice",
                        "  - name: b\n    name: c", "line 4",
                        "  - {name: &x b, description: *x}", "aliases are not supported",
                        "  - name: b\n   queues: 1", "line 4",
                        "---\ntopics: []", "more than one document",
                        "groups: [{name: g, subscriptions: [{topic: none}]}]", "the group 'g'")
                .forEach((rest, complaint) -> assertThat(cli.pipe("topics:\n  - name: a\n" + rest, "topic apply -")
                                .err())
                        .contains(complaint)
                        .hasLineCount(1));

        assertThat(names("topic list --origin manual")).isEmpty();
    }

    @Test
    void aLongApplyShowsProgressAndTheAuditLogKeepsAllOfIt() {
        String manifest = IntStream.range(0, 1100)
                .mapToObj(n -> "- {name: t" + n + ", queues: 1}\n")
                .collect(Collectors.joining("", "topics:\n", ""));
        Instant before = Instant.now().minusMillis(1);

        Cli.Result applied = cli.pipe(manifest, "topic apply - --reason import").expect(0);
        http.call("PATCH", "topics/t0", "{'queues':2}", "User-Agent", "deployer")
                .expect(200);

        assertThat(applied.err()).contains("Made 250 of 1100 changes.", "Made 1000 of 1100 changes.");
        assertThat(cli.ok("audit t0 --differences")).containsSubsequence("deployer", "writeQueues: 1 -> 2", "import");
        assertThat(subjects("audit --actor DEPLOY")).containsExactly("t0");
        assertThat(subjects("audit --action create-topic --limit 5000 --from " + before))
                .hasSize(1100)
                .doesNotHaveDuplicates();
        assertThat(subjects("audit --action create-topic --to " + before)).isEmpty();
    }

    @Test
    void aDryRunSaysWhatWouldBeLostAndAsksNothing() {
        cli.ok("message publish orders one two");

        assertThat(cli.ok("topic delete orders --block --dry-run")).contains("nothing was changed", "2 messages");
        assertThat(cli.run("topic delete orders").expect(Exit.USAGE).err()).contains("2 messages", "--yes");

        assertThat(names("topic list --origin automatic")).containsExactly("orders");
        assertThat(http.get("rules").json().get("items")).isEmpty();
    }

    @Test
    void aStaleVersionIsRefusedForEveryKindOfRecord() {
        cli.ok("rule set a* create");
        cli.ok("template set bulk");
        cli.ok("request file refunds --owners payments --messages-per-day 5");

        Stream.of(
                        "rule set a* refuse",
                        "rule delete a*",
                        "rule limits --max-topics 5",
                        "template set bulk --queues 2",
                        "template delete bulk",
                        "request approve refunds",
                        "request reject refunds --reason no",
                        "request delete refunds",
                        "alert settings --lag 5")
                .forEach(line -> assertThat(cli.run(line + " --if-version 999")
                                .expect(Exit.FAILED)
                                .err())
                        .contains("version"));
        http.call("PUT", "baseline", "{'names':['a']}", "If-Match", "\"999\"").expect(412);
    }

    @Test
    void aBadValueIsBlamedOnItsField() {
        Map.of(
                        "PUT rules/a%20b {'effect':'refuse'}", "pattern",
                        "PUT rules/a {'effect':'maybe'}", "effect",
                        "PUT templates/a {'queues':0}", "queues",
                        "PATCH limits {'maxTopics':0}", "maxTopics",
                        "POST topic-requests {'name':'a','owners':[],'messagesPerDay':1}", "owners",
                        "POST topic-requests/a/reject {}", "reason",
                        "PATCH baseline {'add':['a/b']}", "add",
                        "PATCH alerting {'skewRatio':1}", "skewRatio",
                        "POST topics {'name':'a','labels':{'':'x'}}", "labels")
                .forEach((request, field) -> {
                    String[] words = request.split(" ");
                    assertThat(http.call(words[0], words[1], words[2])
                                    .expect(400)
                                    .text("/field"))
                            .isEqualTo(field);
                });
    }

    private List<String> obstacles(String topic) {
        return http.get("topics/" + topic + "/explanation")
                .json()
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("obstacle").asBoolean())
                .map(finding -> finding.get("aspect").asText())
                .toList();
    }

    private List<String> names(String line) {
        return items(line, "name");
    }

    private List<String> subjects(String line) {
        return items(line, "subject");
    }

    private List<String> items(String line, String field) {
        return cli.run(line + " --json")
                .expect(0)
                .json()
                .get("items")
                .valueStream()
                .map(item -> item.get(field).asText())
                .toList();
    }
}
