package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.testing.Http;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, against a node that {@code sluice start} runs. */
class CommandsIT {
    @TempDir
    static Path directory;

    private static Launched node;

    @BeforeAll
    static void startNode() throws IOException {
        node = Launched.node(directory);
        node.awaitOutput("Sluice is ready");
    }

    @AfterAll
    static void stopNode() {
        node.close();
    }

    @Test
    void aTopicIsCreatedChangedShownAndDeleted() throws Exception {
        assertThat(topic("create a%b|c --queues 2 --retention 1h").exits(0).out())
                .contains("a%b|c", "2 read and 2 write", "1h");
        JsonNode changed =
                Http.parse(topic("update a%b|c --perm 4 --json").exits(0).out());
        assertThat(changed.at("/brokers/0/perm").asInt()).isEqualTo(4);

        assertThat(topic("list").exits(0).out())
                .containsPattern("a%b\\|c +manual +2 +2 +4 +1h")
                .containsPattern("TBW102 +system");
        assertThat(topic("show a%b|c").exits(0).out()).containsPattern("broker-a +1 +0 +0");
        assertThat(topic("route a%b|c").exits(0).out()).contains(node.address("  broker "));

        assertThat(topic("delete a%b|c").input(new byte[0]).exits(2).err()).contains("--yes");
        topic("delete a%b|c --yes").exits(0);
        assertThat(topic("show a%b|c").exits(4).err()).hasLineCount(1);
    }

    @Test
    void aGroupIsCreatedSteeredResetAndDeleted() throws Exception {
        topic("create invoices --queues 1").exits(0);
        client("send invoices one two").exits(0);
        assertThat(admin("group create audit --labels application=shop --deny 10.0.0.0/8,::1")
                        .exits(0)
                        .out())
                .contains("application=shop", "10.0.0.0/8,::1");
        assertThat(admin("group update audit --deny= --max-members 2").exits(0).out())
                .containsPattern("Max members +2")
                .doesNotContain("Deny");
        admin("group subscribe audit invoices --start earliest --max-backoff 5m")
                .exits(0);
        assertThat(admin("group set audit invoices --delay 2s --clear max-backoff")
                        .exits(0)
                        .out())
                .containsPattern("Delay +2s")
                .doesNotContain("Max backoff");
        admin("group pause audit invoices --queue 0").exits(0);
        assertThat(admin("group lag audit").exits(0).out()).containsPattern("invoices +broker-a +0 +0 +2 +2 .*paused");
        assertThat(admin("group reset audit invoices --to latest")
                        .input(new byte[0])
                        .exits(2)
                        .out())
                .contains("would skip 2");
        assertThat(admin("group reset audit invoices --to latest --yes")
                        .exits(0)
                        .out())
                .contains("skips 2");
        assertThat(topic("delete invoices --yes").exits(1).err()).contains("audit", "force");
        topic("delete invoices --yes --force").exits(0);
        admin("group delete audit --yes").exits(0);
    }

    @Test
    void deadLettersAreListedShownResentAndDiscarded() throws Exception {
        client("send refunds one two --delay 1ms").exits(0);
        try (SluiceClient client = SluiceClient.create(node.address("name server"));
                BlockingReceiver receiver = client.consumer(
                                "payer", ConsumerOptions.defaults().retries(0))
                        .subscribe("refunds")
                        .openReceiver()) {
            for (int count = 0; count < 2; count++) {
                Delivery delivery = receiver.receive(Duration.ofSeconds(30)).orElseThrow();
                delivery.nack(new IOException("no\naccount")).await().indefinitely();
            }
        }

        assertThat(admin("group dead-letters list payer --topic refunds")
                        .exits(0)
                        .out())
                .hasLineCount(4)
                .contains("broker-a:1", "2 of 2.");
        assertThat(admin("group dead-letters show payer broker-a:0").exits(0).out())
                .containsPattern("body +(one|two)");
        assertThat(admin("group dead-letters resend payer broker-a:0").exits(0).out())
                .contains("Resent 1.");
        assertThat(client("consume refunds --group payer --count 1").exits(0).out())
                .containsPattern("one|two");
        assertThat(admin("group dead-letters discard payer --all --yes")
                        .exits(0)
                        .out())
                .contains("Discarded 1.");
        assertThat(admin("group dead-letters show payer broker-a:1").exits(4).err())
                .contains("no dead letter");
    }

    @Test
    void aShrinkIsFollowedAndForcedAndABrokerIsShownAndRefusesWhatCannotBeDone() throws Exception {
        topic("create narrow --brokers broker-a --messages-per-day 3000000").exits(0);

        assertThat(topic("extend narrow broker-a --queues 1").exits(0).out())
                .contains("3 read and 1 write", "To 1 read and 1 write on broker-a");
        assertThat(topic("removals --broker broker-a").exits(0).out()).containsPattern("narrow +broker-a +2 .*senders");
        assertThat(topic("force-removal narrow").input(new byte[0]).exits(2).err())
                .contains("--yes");
        topic("force-removal narrow --yes").exits(0);
        assertThat(topic("withdraw narrow broker-a").exits(1).err()).contains("no broker");

        assertThat(admin("broker update broker-a --kind normal").exits(0).out()).containsPattern("normal +read-write");
        assertThat(admin("broker rebalance").exits(0).out()).contains("nothing to move");
        assertThat(admin("broker drain broker-a").exits(1).err()).contains("no eligible broker");
    }

    @Test
    void linesPassThroughUnchangedAndAGroupResumesAfterWhatItPrinted() throws Exception {
        String lines = "héllo\n\n@file\r\nlast";
        client("send lines --key k --compression zstd --quiet")
                .input(lines.getBytes(UTF_8))
                .exits(0);

        String first = client("consume lines --count 1").exits(0).out();
        String rest = client("consume lines --count 3").exits(0).out();

        assertThat(first + rest).isEqualTo(lines + "\n");
    }

    @Test
    void aConsumerWaitsForItsTopicFiltersByTagAndStopsOnASignal() throws Exception {
        try (Launched consumer = client("consume tagged --group billing --tags paid --from 1h --json")) {
            consumer.awaitOutput("does not exist yet");
            client("send tagged unpaid --tag placed --queue 0").exits(0);
            Launched sent = client("send tagged @paid --tag paid --queue 0 --property a=b --json");
            JsonNode receipt = Http.parse(sent.exits(0).out());

            consumer.awaitOutput("@paid").process().destroy();

            assertThat(consumer.exits(0).out()).hasLineCount(1);
            assertThat(Http.parse(consumer.out()).get("messageId")).isEqualTo(receipt.get("messageId"));
            assertThat(Http.parse(consumer.out()).at("/properties/a").asText()).isEqualTo("b");
        }
    }

    @Test
    void aClosedPipeEndsAConsumerQuietlyAndAcknowledgesNothingUnwritten() throws Exception {
        String lines = IntStream.range(0, 20_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        client("send piped --key k -q").input(lines.getBytes(UTF_8)).exits(0);
        Path err = directory.resolve("piped.err");

        Process consumer = Launched.command(directory, "consume", "piped", "-n", node.address("name server"))
                .redirectError(err.toFile())
                .start();
        try {
            consumer.getInputStream().close();
            assertThat(consumer.waitFor(60, TimeUnit.SECONDS)).isTrue();
        } finally {
            consumer.destroyForcibly();
        }

        assertThat(consumer.exitValue()).isZero();
        assertThat(Files.readString(err)).isEmpty();
        assertThat(client("consume piped --count 20000").exits(0).out()).isEqualTo(lines);
    }

    @Test
    void aStandaloneNodeHasNoNodesToListOrChange() throws Exception {
        String admin = node.address("HTTP API");
        Launched list = Launched.start(directory, "node", "list", "--admin", admin);
        Launched vote = Launched.start(directory, "node", "vote", "broker-a", "--admin", admin);

        assertThat(list.exits(0).out()).contains("standalone");
        assertThat(vote.exits(4).err()).hasLineCount(1).contains("broker-a");
    }

    @Test
    void aRefusedSendSaysSoAndFails() throws Exception {
        assertThat(client("send SELF_TEST_TOPIC x").exits(1).err()).contains("Not stored");
    }

    @Test
    void benchCountsWhatItSentAndConsumed() throws Exception {
        JsonNode result = Http.parse(
                client("bench --count 500 --duration 1m --json").exits(0).out());

        assertThat(result.findValuesAsText("messages")).containsExactly("500", "500");
        assertThat(result.at("/consume/p99Ms").asDouble()).isPositive();
    }

    @Test
    void anUnreachableNodeIsOneLine() throws Exception {
        // Bound and not listening, so that connections are refused and nothing else can take the port.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();

            Launched list = Launched.start(directory, "topic", "list", "--admin", address);
            Launched send = Launched.start(directory, "send", "t", "x", "-n", address);

            assertThat(list.exits(3).err()).hasLineCount(1).contains(address);
            assertThat(send.exits(3).err()).hasLineCount(1).contains(address);
        }
    }

    @Test
    void aDirectoryInUseIsRefusedToASecondNodeAndToStore() throws Exception {
        assertThat(Launched.node(directory).exits(1).err()).hasLineCount(1).contains("in use by another node");
        assertThat(Launched.start(directory, "store", "verify").exits(1).err()).contains("in use");
    }

    private static Launched topic(String words) throws IOException {
        return admin("topic " + words);
    }

    private static Launched admin(String words) throws IOException {
        return Launched.start(directory, (words + " --admin " + node.address("HTTP API")).split(" "));
    }

    private static Launched client(String words) throws IOException {
        return Launched.start(directory, (words + " -n " + node.address("name server")).split(" "));
    }
}
