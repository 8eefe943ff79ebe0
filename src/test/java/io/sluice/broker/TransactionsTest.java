package io.sluice.broker;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.Transaction;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Transactions of the Sluice client, and what operators see of them. Each test has a topic and a group of its own. */
class TransactionsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static TestNode node;
    private static SluiceClient client;

    @BeforeAll
    static void start(@TempDir Path directory) {
        node = TestNode.start(
                directory,
                "defaultTopicQueueNums=1",
                "transactionTimeOut=500ms",
                "transactionCheckInterval=200ms",
                "transactionCheckMax=3");
        client = SluiceClient.create(node.namesrvAddress());
    }

    @AfterAll
    static void stop() {
        client.close();
        node.close();
    }

    @Test
    void theFirstVerdictIsFinalAndSurvivesARestart() {
        TransactionalProducer producer = answering("final", Verdict.UNKNOWN);
        Transaction paid = prepare(producer, Message.to("final").body("paid"));
        Transaction dropped = prepare(producer, Message.to("final").body("dropped"));
        assertThat(bodies("final")).isEmpty();
        result(dropped.rollBack());

        node.restart();
        Receipt receipt = result(paid.commit());

        assertThat(receipt)
                .isEqualTo(new Receipt(paid.messageId(), "final", "broker-a", 0, 0))
                .isEqualTo(result(paid.commit()));
        assertThatThrownBy(() -> result(paid.rollBack())).hasMessage("The transaction has been committed already.");
        assertThatThrownBy(() -> result(dropped.commit()))
                .hasMessage("Not stored: The transaction has been rolled back already.");
        assertThat(bodies("final")).containsExactly("paid");
    }

    @Test
    void anotherProducerOfTheGroupIsAskedOnceTheSenderHasGone() {
        try (SluiceClient sender = SluiceClient.create(node.namesrvAddress())) {
            TransactionalProducer producer = sender.producer(
                            ProducerOptions.defaults().compression(Compression.ZSTD))
                    .transactions("orphans", check -> Uni.createFrom().nothing());
            producer.close();
            prepare(producer, Message.to("orphans").key("drop").body("dropped"));
            prepare(producer, Message.to("orphans").key("keep").body("kept ".repeat(50)));
        }
        Set<String> asked = ConcurrentHashMap.newKeySet();

        client.producer().transactions("orphans", check -> {
            asked.add(check.message().topic() + " " + check.message().body().length);
            if (check.number() == 1) {
                throw new IllegalStateException("The database is away.");
            }
            return Uni.createFrom().item("keep".equals(check.message().key()) ? Verdict.COMMIT : Verdict.ROLL_BACK);
        });

        soon().until(() -> undecided("group=orphans").isEmpty());
        assertThat(asked).containsExactlyInAnyOrder("orphans 7", "orphans 250");
        assertThat(bodies("orphans")).containsExactly("kept ".repeat(50));
    }

    @Test
    void aCommitThatRacesItsCheckDeliversOnce() {
        Map<String, Transaction> open = new ConcurrentHashMap<>();
        Queue<Receipt> receipts = new ConcurrentLinkedQueue<>();
        TransactionalProducer producer = client.producer().transactions("races", check -> {
            open.get(check.messageId()).commit().subscribe().with(receipts::add);
            return Uni.createFrom().item(Verdict.COMMIT);
        });
        List<String> sent = IntStream.range(0, 50).mapToObj(i -> "m" + i).toList();

        sent.forEach(body -> producer.prepare(Message.to("races").body(body))
                .subscribe()
                .with(each -> open.put(each.messageId(), each)));

        soon().until(() -> Set.copyOf(receipts).size() == sent.size());
        assertThat(bodies("races")).containsExactlyInAnyOrderElementsOf(sent);
    }

    @Test
    void thoseThatRunOutOfChecksWaitForAnOperator() {
        TransactionalProducer producer = answering("stuck", Verdict.UNKNOWN);
        for (String key : List.of("a", "b", "c")) {
            prepare(producer, Message.to("stuck").key(key).body("order " + key));
        }
        Http http = Http.to(node);

        soon().until(() ->
                undecided("topic=stuck&stuck=true").findValuesAsText("checks").equals(List.of("3", "3", "3")));
        soon().until(() -> http.get("alerts").json().findValuesAsText("kind").contains("stuck-transactions"));
        JsonNode first = http.get("transactions?group=stuck&limit=2").json();
        assertThat(first.get("total").asInt()).isEqualTo(3);
        assertThat(undecided("group=stuck&cursor=" + first.get("nextCursor").asText()))
                .hasSize(1);
        String id = first.at("/items/0/id").asText();
        String body = http.get("transactions/" + id).expect(200).text("/message/body");
        assertThat(http.post("transactions/commit?dryRun=true", "{'stuck':true,'group':'stuck'}")
                        .text("/summary"))
                .isEqualTo("Committed 3 stuck transactions of the group 'stuck'.");

        assertThat(http.post("transactions/commit", "{'ids':['" + id + "'],'reason':'it was paid'}")
                        .text("/count"))
                .isEqualTo("1");
        assertThat(http.get("audit?action=commit-transactions").text("/items/0/reason"))
                .isEqualTo("it was paid");
        assertThat(http.post("transactions/roll-back", "{'stuck':true,'topic':'stuck'}")
                        .text("/count"))
                .isEqualTo("2");

        assertThat(bodies("stuck")).containsExactly(body);
        http.get("transactions/" + id).expectProblem(404, "NO_SUCH_MESSAGE");
    }

    @Test
    void aDelayCountsFromThePrepareAndADeletedTopicTakesItsTransactions() {
        TransactionalProducer producer = answering("later", Verdict.UNKNOWN);
        Transaction delayed = prepare(producer, Message.to("later").delay(Duration.ofDays(1)));
        Transaction doomed = prepare(producer, Message.to("doomed"));

        Http.to(node).call("DELETE", "topics/doomed", "").expect(204);

        assertThat(result(delayed.commit()).offset()).isEqualTo(-1);
        assertThat(bodies("later")).isEmpty();
        assertThatThrownBy(() -> result(doomed.commit())).hasMessageContaining("rolled back");
    }

    @Test
    void mistakesAreNamed() {
        TransactionalProducer producer = answering("mistakes", Verdict.UNKNOWN);
        Http http = Http.to(node);

        assertThatThrownBy(() -> answering("mistakes", Verdict.COMMIT))
                .hasMessageContaining("answers for the group 'mistakes' already");
        assertThatThrownBy(() -> prepare(producer, Message.to("mistakes").queue(1)))
                .hasMessageContainingAll("Not stored", "names queue 1");
        assertThatThrownBy(() -> prepare(producer, Message.to("mistakes").body(new byte[5 << 20])))
                .hasMessageContainingAll("Not stored", "maxMessageSize");
        http.post("transactions/commit", "{}").expectProblem(400, "INVALID_REQUEST");
        http.post("transactions/commit", "{'ids':['17']}").expectProblem(400, "INVALID_REQUEST");
        http.get("transactions/nowhere:5f0c1d2e3a4b6978").expectProblem(404, "NO_SUCH_BROKER");
        http.get("transactions?cursor=x").expectProblem(400, "INVALID_REQUEST");
    }

    private static TransactionalProducer answering(String group, Verdict verdict) {
        return client.producer().transactions(group, check -> Uni.createFrom().item(verdict));
    }

    private static Transaction prepare(TransactionalProducer producer, Message message) {
        return result(producer.prepare(message));
    }

    private static <T> T result(Uni<T> call) {
        return call.await().atMost(PATIENCE);
    }

    private static JsonNode undecided(String query) {
        return Http.to(node).get("transactions?" + query).expect(200).json().get("items");
    }

    private static List<String> bodies(String topic) {
        return Http.to(node)
                .get("topics/" + topic + "/messages?queue=0")
                .expect(200)
                .json()
                .findValuesAsText("body");
    }
}
