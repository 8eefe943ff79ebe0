package io.sluice.security;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.SluiceClient;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Message;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.RawClient;
import io.sluice.wire.frame.Frame;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two users may publish to one topic, and name the same producer group. */
class TransactionOwnerTest {
    private static final int END_TRANSACTION = 37;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Queue<String> asked = new ConcurrentLinkedQueue<>();
    private GuardedNode guarded;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        guarded = GuardedNode.start(
                directory, "transactionTimeOut=1ms", "transactionCheckInterval=1ms", "transactionCheckMax=1000");
        List.of("ada", "bob").forEach(this::addPublisher);
    }

    @AfterEach
    void stop() {
        guarded.close();
    }

    @Test
    void onlyTheUserThatPreparedItOrAnAdminIsAsked() {
        try (SluiceClient ada = guarded.client("ada");
                SluiceClient bob = guarded.client("bob");
                SluiceClient admin = guarded.client("admin")) {
            prepare(register(bob, "bob"), "bob's");
            prepare(register(ada, "ada"), "ada's");
            register(admin, "admin");

            soon().until(() -> asked.size() >= 12 && Set.copyOf(asked).size() >= 4);
        }

        assertThat(asked).containsOnly("ada about ada's", "bob about bob's", "admin about ada's", "admin about bob's");
    }

    @Test
    void onlyTheUserThatPreparedItDecidesItAlsoAfterARestart() throws IOException {
        long id = prepareAs("ada");
        guarded.node().restart();

        assertThat(commitAs("bob", id)).contains("'bob' may not");
        assertThat(guarded.admin().get("transactions").text("/total")).isEqualTo("1");

        assertThat(commitAs("ada", id)).isNull();
        assertThat(guarded.admin().get("transactions").text("/total")).isEqualTo("0");
    }

    @Test
    void aNewUserOfTheSameNameDoesNotInheritIt() throws IOException {
        long id = prepareAs("ada");
        guarded.admin().call("DELETE", "users/ada", "").expect(204);
        addPublisher("ada");

        assertThat(commitAs("ada", id)).contains("'ada' may not");
        assertThat(commitAs("admin", id)).isNull();
    }

    private void addPublisher(String name) {
        guarded.addUser(name, "member", GuardedNode.grant("topic", "orders", "publish"));
    }

    private TransactionalProducer register(SluiceClient client, String user) {
        return client.producer().transactions("checkout", check -> {
            asked.add(user + " about " + check.message().key());
            return Uni.createFrom().item(Verdict.UNKNOWN);
        });
    }

    private long prepareAs(String user) {
        try (SluiceClient client = guarded.client(user)) {
            prepare(register(client, user), "key");
        }
        String id = guarded.admin().get("transactions").text("/items/0/id");
        return HexFormat.fromHexDigitsToLong(id.substring(id.indexOf(':') + 1));
    }

    private static void prepare(TransactionalProducer producer, String key) {
        producer.prepare(Message.to("orders").key(key)).await().atMost(PATIENCE);
    }

    /** Returns the broker's complaint, if it has one. */
    private String commitAs(String user, long id) throws IOException {
        try (RawClient raw = new RawClient(guarded.node().brokerPort())) {
            Frame request = raw.request(
                    END_TRANSACTION,
                    new byte[0],
                    "producerGroup=checkout",
                    "commitOrRollback=8",
                    "commitLogOffset=" + id);
            return raw.call(GuardedNode.signed(request, user, guarded.keyOf(user)))
                    .remark();
        }
    }
}
