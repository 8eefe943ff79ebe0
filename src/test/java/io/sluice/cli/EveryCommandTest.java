package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.terminal.Exit;
import io.sluice.client.SluiceClient;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Message;
import io.sluice.testing.Http;
import io.sluice.testing.TestCluster;
import io.smallrye.mutiny.Uni;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** A command that is added without an example, or without being run here, fails these. */
class EveryCommandTest {
    /** These do not go through the HTTP API. {@link CommandsIT}, {@link StartIT} and {@link StoreIT} run them. */
    private static final Set<String> AS_PROCESSES =
            Set.of("start", "demo", "send", "consume", "bench", "store verify", "store dump");

    private final Set<String> ran = new TreeSet<>();
    private Cli cli;

    @Test
    void eachHasAnExampleInItsHelpThatItAccepts() {
        leaves(Commands.tree()).forEach(command -> {
            String name = command.getCommandSpec().qualifiedName();
            List<String> examples = Cli.execute("", (nameOf(command) + " --help").split(" "))
                    .expect(0)
                    .out()
                    .lines()
                    .filter(line -> !line.startsWith("Usage") && (line + " ").matches("  .*" + name + "[ )].*"))
                    .toList();
            assertThat(examples).as(name).isNotEmpty();
            // The launcher reads the settings of "start" before any parser sees them.
            examples.stream()
                    .filter(line -> !name.endsWith(" start"))
                    .forEach(line -> parse(Cli.words(line.substring(line.indexOf(name) + "sluice ".length()))));
        });
    }

    @Test
    void theCompletionScriptOffersSubcommandsInBash(@TempDir Path directory) throws Exception {
        Path script = Files.writeString(
                directory.resolve("sluice.bash"),
                Cli.execute("", "completion").expect(0).out());
        String trial = "source \"$0\"; COMP_LINE='sluice topic ex'; COMP_WORDS=($COMP_LINE); COMP_CWORD=2; "
                + "_complete_sluice; echo \"${COMPREPLY[@]}\"";

        Process bash = new ProcessBuilder("bash", "-c", trial, script.toString()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)
                        .strip()
                        .split(" "))
                .containsExactlyInAnyOrder("explain", "export", "extend");
    }

    @Test
    void eachWorksOnACluster(@TempDir Path directory) {
        try (TestCluster cluster = TestCluster.start(directory, "queueWriteGrace=0s")) {
            cli = Cli.to(cluster.node(1));
            topics();
            governance();
            access();
            groups();
            messages();
            transactions(cluster);
            brokersAndNodes(cluster);
        }
        ran.addAll(List.of("completion", "store backup", "store restore", "import")); // each has its own test
        ran.addAll(AS_PROCESSES);
        assertThat(ran)
                .containsExactlyInAnyOrderElementsOf(
                        leaves(Commands.tree()).map(EveryCommandTest::nameOf).toList());
    }

    private void topics() {
        run("topic create orders --queues 1 --brokers broker-a", "1 read and 1 write on broker-a");
        run("topic update orders --owners shop", "shop");
        run("topic create spare --queues 2 --brokers broker-a,broker-b", "broker-b");
        run("topic extend spare broker-c", "2 read and 2 write on broker-c");
        run("message publish spare kept --broker broker-b --queue 0", "broker-b");
        run("topic withdraw spare broker-b", "Shrinking");
        run("topic removals", "spare");
        run("topic force-removal spare --yes", "None of those");
        run("topic route orders", "broker-a");
        run("topic show orders", "MAX OFFSET");
        run("topic list", "orders");
        await().untilAsserted(() -> run("topic explain orders", "The name servers agree.", "broker-c  broker-a 1/1"));
        assertThat(cli.pipe(run("topic export", "orders").replace("shop", "store"), record("topic apply -"))
                        .out())
                .contains("Changes: 1.");
        run("audit orders --differences", "store");
    }

    private void governance() {
        run("template set bulk --queues 2", "bulk");
        run("template list", "bulk");
        run("rule set ref* require-approval --template bulk", "require-approval");
        run("rule list", "ref*");
        run("rule limits --max-per-minute 77", "77");
        run("request file refunds --owners payments --messages-per-day 9", "pending");
        run("request reject refunds --reason later", "rejected");
        run("request approve refunds", "2 read and 2 write on broker-c", "approved");
        run("request list", "refunds");
        run("request show refunds", "payments");
        run("request delete refunds", "Deleted");
        run("rule delete ref*", "Deleted");
        run("template delete bulk", "Deleted");
        assertThat(cli.pipe("orders\n", record("baseline set -")).out()).containsPattern("Wild topics +2");
        run("baseline add spare planned", "Names");
        run("baseline remove planned", "Names");
        run("baseline show", "Wild topics");
        run("baseline list", "orders\nspare\n");
        run("alert list", "wild-topic", "refunds");
        run("baseline clear --yes", "no baseline");
        run("alert settings --lag 4711", "4711");
        run("topic delete refunds --yes", "Deleted");
        run("config set perm=4", "perm");
        run("config get perm --node broker-c", "4");
        run("config unset perm", "perm");
        run("config list", "alertInterval");
    }

    private void access() {
        run("user create shop --from 10.0.0.0/8", "accessKey=shop\nsecretKey=");
        run("user grant shop publish,create topic shop-*", "publish,create", "shop-*");
        run("user update shop --role viewer --from", "viewer", "anywhere");
        assertThat(run("user revoke shop topic shop-*", "viewer")).doesNotContain("publish");
        run("user new-key shop", "secretKey=");
        cli.pipe("a long password\n", record("user password shop")).expect(0);
        run("user token shop --label deploys", "sluice-user.shop.");
        String id = cli.run("user show shop --json").json().at("/tokens/0/id").asText();
        run("user show shop", "deploys");
        run("user revoke-token shop " + id, "Revoked");
        cli.pipe("accounts: [{accessKey: legacy, secretKey: 12345678}]", record("user import -"))
                .expect(0);
        run("user list", "legacy", "shop");
        run("user delete shop --yes", "Deleted");
        run("topic token orders", "sluice-topic.orders.");
        run("quota set user:shop --bytes 2MiB", "2 MiB");
        run("quota list", "user:shop");
        run("quota delete user:shop", "Lifted");
    }

    private void groups() {
        run("group create billing", "billing");
        run("group update billing --owners payments", "payments");
        run("group subscribe billing orders --start earliest", "orders");
        run("group set billing orders --retries 0", "Retries");
        run("group pause billing orders", "Paused");
        run("group resume billing orders", "orders");
        run("group list", "billing");
        run("group show billing", "orders");
    }

    private void messages() {
        run("message publish orders first second third --key o-17", "broker-a");
        JsonNode delayed = Http.parse(run("message publish orders later --delay 1h --json", "dueAt"));
        run(
                "message recall orders %s --broker broker-a --due %s"
                        .formatted(
                                delayed.findValue("messageId").asText(),
                                delayed.findValue("dueAt").asText()),
                "Recalled");
        run("message read orders --queue 0", "second");
        run("message find orders --key o-17", "third");
        run("message tail orders --from 1h --count 1", "first");
        run("group lag billing", "broker-a");
        run("group backlogs", "billing");
        run("group history billing", "LAG");
        List<String> receipts = new ArrayList<>();
        await().until(() -> receipts.addAll(
                        Http.parse(run("message receive billing orders --limit 3 --wait 5s --member m1 --json", "{"))
                                .findValuesAsText("receipt"))
                && receipts.size() == 3);
        run("group members billing", "m1");
        String member = Http.parse(run("group members billing --json", "{"))
                .at("/members/0/id")
                .asText();
        run("group member billing " + member, "the brokers");
        run("client list", "BROKER");
        run("message extend billing orders --for 5m " + receipts.get(0), "Extended 1");
        run("message ack billing orders " + receipts.get(0), "Acknowledged 1");
        run("message nack billing orders " + receipts.get(1) + " " + receipts.get(2), "Failed 2");
        List<String> letters = Http.parse(run("group dead-letters list billing --json", "second"))
                .findValuesAsText("id");
        run("message trace --key o-17 --topic orders", "stored", "dead-lettered");
        run("group dead-letters show billing " + letters.get(0), "attempts");
        run("group dead-letters resend billing " + letters.get(0), "Resent 1");
        run("group dead-letters discard billing --all --yes", "Discarded 1");
        run("group reset billing orders --to earliest --yes", "broker-a");
        run("group rebalance billing", "assigning");
        run("group rebalances billing", "broker-a");
        run("group evict billing m1", "m1");
        run("group unsubscribe billing orders --yes", "Unsubscribed");
        run("group delete billing --yes", "Deleted");
    }

    private void transactions(TestCluster cluster) {
        try (SluiceClient client = SluiceClient.create(cluster.namesrvAddresses())) {
            TransactionalProducer checkout = client.producer()
                    .transactions("checkout", check -> Uni.createFrom().item(Verdict.UNKNOWN));
            Stream.of("o-18", "o-19")
                    .forEach(key -> checkout.prepare(
                                    Message.to("orders").key(key).body("undecided"))
                            .await()
                            .indefinitely());
        }
        run("transaction list --group checkout", "o-18", "2 of 2");
        List<String> ids = Http.parse(run("transaction list --json", "o-19")).findValuesAsText("id");
        run("transaction show " + ids.get(0), "undecided");
        run("transaction commit --yes " + ids.get(0), "Committed 1");
        run("transaction roll-back --yes " + ids.get(1), "Rolled back 1");
        cli.run("transaction commit --yes " + ids.get(1)).expect(Exit.NOT_FOUND);
    }

    private void brokersAndNodes(TestCluster cluster) {
        run("broker list", "broker-c");
        run("broker history", "BACKLOG");
        run("broker rebalance", "broker-b");
        run("broker update broker-c --kind special", "special");
        run("broker drain broker-c --wait", "It is drained.");
        run("broker show broker-c", "broker-c");
        assertThat(cli.run(record("broker handover broker-a"))
                        .expect(Exit.FAILED)
                        .err())
                .contains("No other replica");
        assertThat(cli.run(record("broker elect broker-a broker-a --yes"))
                        .expect(Exit.FAILED)
                        .err())
                .contains("is running");
        run("node list", "leader");
        cluster.http(0)
                .call("PATCH", "nodes/broker-c", "{'votes':false}", "If-Match", "\"999\"")
                .expect(412);
        run("node unvote broker-c", "none");
        run("node vote broker-c", "broker-c");
        run("node drain broker-c", "drain");
        // The drain may or may not have moved the broker by the next command, so let it, and let it come back.
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> run("node list", "drained"));
        run("node undrain broker-c", "broker-c");
        cluster.awaitHolders("broker-c", 2);
        cluster.node(2).close();
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> run("alert list", "broker-unreachable"));
        await().atMost(TestCluster.PATIENCE)
                .untilAsserted(
                        () -> run("topic explain orders", "Not every name server answered", "cannot be reached"));
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> run("broker remove broker-c --dry-run", "broker-c"));
        await().atMost(TestCluster.PATIENCE).untilAsserted(() -> run("node remove broker-c --yes", "Removed"));
    }

    private String run(String line, String... expected) {
        String out = cli.ok(record(line));
        assertThat(out).as(line).contains(expected);
        return out;
    }

    private String record(String line) {
        List<CommandLine> path = parse(line.split(" ")).asCommandLineList();
        ran.add(nameOf(path.get(path.size() - 1)));
        return line;
    }

    private static CommandLine.ParseResult parse(String... words) {
        return Commands.tree(words).parseArgs(words);
    }

    private static Stream<CommandLine> leaves(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? Stream.of(command)
                : command.getSubcommands().values().stream().flatMap(EveryCommandTest::leaves);
    }

    private static String nameOf(CommandLine command) {
        return command.getCommandSpec().qualifiedName().substring("sluice ".length());
    }
}
