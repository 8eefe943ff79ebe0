package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Terminal;
import io.sluice.protocol.remoting.RemotingClients;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.testing.TestPorts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageCommandsTest {
    private static TestNode node;
    private static Cli cli;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        cli = Cli.to(node);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void messagesArePublishedReadAndFound() {
        String id = cli.run("message publish orders first \u009b2Jsecond --key o-17 --queue 1 --json")
                .expect(Exit.OK)
                .json()
                .at("/results/0/receipt/messageId")
                .asText();
        assertThat(cli.ok("message publish orders third --tag paid --queue 1")).contains("stored", "broker-a:1:2");
        assertThat(cli.run("message publish orders x --key o-\uFFFD")
                        .expect(Exit.USAGE)
                        .err())
                .contains("locale");
        assertThat(cli.run("message publish orders x --queue 99")
                        .expect(Exit.FAILED)
                        .out())
                .contains("not-stored");

        assertThat(cli.ok("message read orders --queue 1 --from 1h"))
                .contains("first", "second", "third")
                .doesNotContain("\u009b");
        assertThat(bodies("message read orders --queue 1 --offset 2 --json")).containsExactly("third");
        assertThat(bodies("message find orders --id " + id + " --json")).containsExactly("first");
        assertThat(bodies("message find orders --from 1h --tags paid --json")).containsExactly("third");
        assertThat(cli.ok("message find orders --key o-17 --limit 1"))
                .contains("second", "may be more")
                .doesNotContain("first");
        cli.run("message find orders --key o-17 --to 1h").expect(Exit.NOT_FOUND);
        cli.run("message find orders --from noon").expect(Exit.USAGE);
        cli.run("message tail absent").expect(Exit.NOT_FOUND);
    }

    @Test
    void aGroupReceivesRejectsAndAcknowledges() {
        cli.ok("message publish jobs a b c --queue 0");
        List<String> receipts = cli.run("message receive workers jobs --limit 2 --wait 20s --json")
                .expect(Exit.OK)
                .json()
                .findValuesAsText("receipt");

        assertThat(cli.ok("message ack workers jobs", receipts.get(0))).contains("Acknowledged 1.");
        assertThat(cli.ok("message nack workers jobs --error busy", receipts.get(1)))
                .contains("Failed 1.");
        assertThat(cli.run("message ack workers jobs", receipts.get(1))
                        .expect(Exit.FAILED)
                        .err())
                .contains("have expired");
        assertThat(cli.ok("message receive workers jobs")).containsPattern("broker-a:\\w{16} +1 +- +- +c");
    }

    @Test
    void aTailResumesAfterARestartWithoutAGapOrARepeat(@TempDir Path directory) throws Exception {
        try (TestNode own = TestNode.start(directory, "adminPort=" + TestPorts.pick())) {
            Cli its = Cli.to(own);
            its.ok("message publish live before");
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            CompletableFuture<Integer> tail = CompletableFuture.supplyAsync(
                    () -> run("", out, "message tail live --from 1h --count 2 --admin " + its.admin()),
                    job -> new Thread(job).start());
            RemotingClients.soon().until(() -> out.size() > 0);

            own.restart();
            its.ok("message publish live after");

            assertThat(tail.get(30, TimeUnit.SECONDS)).isZero();
            assertThat(out.toString(UTF_8).lines().map(line -> line.replaceAll(".* ", "")))
                    .containsExactly("before", "after");
        }
    }

    @Test
    void aClosedPipeEndsATailQuietlyAndDoesNotStopASend() {
        OutputStream closed = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("Broken pipe");
            }
        };
        assertThat(run("1\n2\n3\n", closed, "send piped --key k -n " + node.namesrvAddress()))
                .isZero();
        assertThat(run("", closed, "message tail piped --from 1h --admin " + cli.admin()))
                .isZero();

        assertThat(cli.ok("message tail piped --from 1h --count 3 --json")
                        .lines()
                        .map(line -> Http.parse(line).get("body").asText()))
                .containsExactly("1", "2", "3");
    }

    private static int run(String input, OutputStream out, String line) {
        return new Terminal(
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        out,
                        new PrintStream(OutputStream.nullOutputStream()))
                .around(() -> Commands.tree().execute(line.split(" ")));
    }

    private static List<String> bodies(String line) {
        return cli.run(line).expect(Exit.OK).json().findValuesAsText("body");
    }
}
