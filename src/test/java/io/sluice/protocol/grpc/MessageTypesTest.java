package io.sluice.protocol.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.SluiceProducer;
import io.sluice.client.Transaction;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawGrpc;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types, message groups and priorities, through every kind of client. Each test has its own topic. */
class MessageTypesTest {
    private static TestNode node;
    private static Http http;
    private static Cli cli;
    private static SluiceClient client;
    private static RawGrpc grpc;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(directory, "flushDiskType=ASYNC_FLUSH");
        http = Http.to(node);
        cli = Cli.to(node);
        client = SluiceClient.create(node.namesrvAddress());
        grpc = RawGrpc.connect(node, "sdk");
    }

    @AfterAll
    static void stop() {
        grpc.close();
        client.close();
        node.close();
    }

    @Test
    void everyKindOfProducerKeepsAGroupInOneQueueWhateverItsKeys() {
        cli.ok("topic create grouped --queues 64");
        grpc.send(RawGrpc.message("grouped", "gRPC", system -> system.setMessageGroup("o-17")));
        Message message = Message.to("grouped").group("o-17");
        int queue =
                client.producer().sendAndAwait(message.key("a").body("client")).queue();
        client.producer()
                .transactions("shop", check -> Uni.createFrom().nothing())
                .prepare(message.body("transaction"))
                .chain(Transaction::commit)
                .await()
                .indefinitely();
        http.post("topics/grouped/messages", "{'body':'HTTP','key':'b','messageGroup':'o-17'}")
                .expect(200);
        cli.ok("message publish grouped publish --message-group o-17");
        Cli.execute("", "send", "grouped", "send", "--message-group", "o-17", "--namesrv", node.namesrvAddress())
                .expect(0);

        JsonNode read = http.get("topics/grouped/messages?queue=" + queue).json();
        assertThat(read.findValuesAsText("body"))
                .containsExactly("gRPC", "client", "transaction", "HTTP", "publish", "send");
        assertThat(read.findValuesAsText("messageGroup")).hasSize(6).containsOnly("o-17");
    }

    @Test
    void aFirstSendWithAPriorityMakesATopicWhoseLeasesGoFromTheHighestDown() {
        assertThat(client.producer()
                        .sendAndAwait(Message.to("ranked").priority(1))
                        .queue())
                .isOne();
        assertThat(client.producer()
                        .sendAndAwait(Message.to("ranked").key("k").priority(0))
                        .queue())
                .isZero();
        http.post("topics/ranked/messages", "{'body':'','priority':2}").expect(200);
        cli.ok("message publish ranked top --priority 99");
        http.post("topics/ranked-by-http/messages", "{'body':'','priority':2}").expect(200);

        assertThat(List.of("ranked", "ranked-by-http"))
                .map(topic -> http.get("topics/" + topic).text("/messageType"))
                .containsOnly("priority");
        cli.ok("group create urgent --mode shared");
        http.call("PUT", "groups/urgent/subscriptions/ranked", "{'start':'earliest'}")
                .expect(200);
        List<Integer> seen = new CopyOnWriteArrayList<>();
        client.consumer("urgent", ConsumerOptions.defaults().concurrency(1))
                .subscribe("ranked")
                .handleBlocking(delivery -> seen.add(delivery.priority()));
        await().untilAsserted(() -> assertThat(seen).containsExactly(99, 2, 1, 0));
    }

    @Test
    void aPriorityThatWouldBeIgnoredIsRefusedWithoutTheOthersInItsBatch() {
        cli.ok("topic create plain --queues 1");
        Message plain = Message.to("plain");
        SluiceProducer producer = client.producer();
        List<CompletableFuture<Receipt>> sends = Stream.of(plain, plain.priority(1), plain)
                .map(each -> producer.send(each).subscribeAsCompletionStage())
                .toList();

        assertThatThrownBy(sends.get(1)::join)
                .hasMessageContainingAll("Not stored", "sluice topic update plain --message-type priority");
        assertThat(List.of(sends.get(0).join().offset(), sends.get(2).join().offset()))
                .containsExactly(0L, 1L);
        assertThatThrownBy(() -> producer.transactions(
                                "bank", check -> Uni.createFrom().nothing())
                        .prepare(plain.priority(1))
                        .await()
                        .indefinitely())
                .hasMessageContaining("takes no PRIORITY message");
        http.post("topics/plain/messages", "{'body':'','priority':1}").expectProblem(400, "WRONG_TYPE");
        assertThat(http.post("topics/plain/messages", "{'body':'','priority':-1}")
                        .expect(400)
                        .text("/field"))
                .isEqualTo("priority");
        assertThatThrownBy(() -> plain.priority(1).queue(0)).hasMessageContaining("cannot have both");

        cli.ok("topic update plain --message-type priority");
        http.post("topics/plain/messages", "{'body':'','priority':1}").expect(200);
        assertThat(http.post("topics/plain/messages", "{'body':'','priority':1,'queue':0}")
                        .expect(400)
                        .text("/detail"))
                .contains("cannot have both");
    }

    @Test
    void aTypeHoldsForAllButRemotingClients() throws IOException {
        http.post("topics", "{'name':'later','messageType':'delay'}").expect(201);

        client.producer().sendAndAwait(Message.to("later").delay(Duration.ofHours(1)));
        assertThatThrownBy(() -> client.producer().sendAndAwait(Message.to("later")))
                .hasMessageContaining("takes no NORMAL message");
        http.post("topics/later/messages", "{'body':'','delayMs':60000}").expect(200);
        http.post("topics/later/messages", "{'body':'','messageGroup':'g'}").expectProblem(400, "WRONG_TYPE");
        try (RawClient remoting = new RawClient(node.brokerPort())) {
            assertThat(remoting.send("later", 0, "now").code()).isZero();
        }
        assertThat(cli.ok("topic show later")).containsPattern("Message type +delay");
        assertThat(cli.ok("topic explain later")).contains("takes only DELAY messages");
    }

    @Test
    void aTemplateGivesItsTypeAndAManifestKeepsItOrClearsIt() {
        assertThat(cli.ok("template set ordered --message-type fifo")).contains("fifo");
        cli.ok("rule set seq-* create --template ordered");
        client.producer().sendAndAwait(Message.to("seq-1").group("g"));

        String exported = cli.ok("topic export");
        assertThat(http.get("topics/seq-1").text("/messageType")).isEqualTo("fifo");
        cli.pipe("topics:\n- name: seq-1\n", "topic apply -").expect(0);

        assertThat(http.get("topics/seq-1").text("/messageType")).isEqualTo("mixed");
        assertThat(cli.ok("topic export")).doesNotContain("mixed");

        cli.pipe(exported, "topic apply -").expect(0);
        assertThat(http.get("topics/seq-1").text("/messageType")).isEqualTo("fifo");
    }

    @Test
    void aGroupShowsItsOrderAndDelaysUntilTheyAreCleared() {
        cli.ok("group create paced --fifo true --retry-delays 500ms,2m");
        assertThat(cli.ok("group show paced"))
                .containsPattern("Retry delays +500ms,2m")
                .containsPattern("FIFO +true");
        assertThat(cli.run("group update paced --retry-delays soon").expect(2).err())
                .contains("--retry-delays");

        cli.ok("group update paced --fifo false --retry-delays", "");

        assertThat(cli.ok("group show paced")).doesNotContain("Retry delays", "FIFO");
    }

    @Test
    void aStreamedMemberOfAFifoGroupWaitsOnlyWithinAMessageGroup() {
        cli.ok("topic create steps --queues 1");
        cli.ok("group create stepper --fifo true");
        Stream.of("a", "b", "a")
                .forEach(group ->
                        client.producer().sendAndAwait(Message.to("steps").group(group)));
        List<String> begun = new CopyOnWriteArrayList<>();

        client.consumer("stepper").subscribe("steps").handle(delivery -> {
            begun.add(delivery.group());
            return Uni.createFrom().nothing();
        });

        await().untilAsserted(() -> assertThat(begun).containsExactlyInAnyOrder("a", "b"));
    }
}
