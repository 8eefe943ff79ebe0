package io.sluice.node;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.Transaction;
import io.sluice.client.TransactionalProducer;
import io.sluice.client.Verdict;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes a fixture with every kind of state, for {@link EveryKindOfStateTest}, as CONTRIBUTING.md says. Each kind is
 * there twice. Under names that begin with {@code old} it is in the logs' snapshots, and under {@code new} in the
 * records after them. Its timers, retries and leases are pending, and come due a minute later.
 */
class SampleData {
    static final List<String> AGES = List.of("old", "new");
    static final String PASSWORD = "a long password";

    private static final int LOCK_QUEUES = 41;
    private static final int DUE_IN_MS = 60_000;
    private static final int CHANGES_IN_AN_AUDIT_FILE = 500;

    @TempDir
    Path directory;

    private TestNode node;
    private Http http;

    @Test
    void write() throws IOException {
        String version = System.getProperty("fixture");
        assertThat(version).as("-Dfixture=VERSION").isNotNull();
        node = TestNode.start(directory, Fixtures.FOR_EVER, "mappedFileSizeCommitLog=64k");
        http = Http.to(node);
        try {
            settings();
            everything("old");
            fillBothLogs();
            everything("new");
        } finally {
            node.close();
        }
        Fixtures.pack(version, directory);
    }

    private void everything(String age) throws IOException {
        governance(age);
        access(age);
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            messages(age + "-orders", client);
            transactions(age + "-payments", client);
        }
        offsets(age);
        timers(age + "-timers");
        failures(age + "-retries", "{'backoffMs':" + DUE_IN_MS + "}", 1);
        failures(age + "-letters", "{'retries':0}", 2);
        ok("POST", "groups/" + age + "-letters/dead-letters/discard", "{'ids':['broker-a:0']}");
        leases(age + "-leases");
        ok("POST", "topics", "{'name':'" + age + "-typed','messageType':'fifo'}");
        ok("POST", "groups", "{'name':'" + age + "-typed','fifo':true,'retryDelaysMs':[7,8]}");
        send(topic(age + "-gone"), "gone");
        ok("DELETE", "topics/" + age + "-gone", "");
    }

    private void settings() {
        ok("POST", "users", "{'name':'root','role':'admin','secretKey':'key-of-root'}");
        ok("PUT", "users/root/password", "{'password':'" + PASSWORD + "'}");
        ok("PATCH", "config", "{'set':{'defaultTopicQueueNums':'16','queueWriteGrace':'7s'}}");
        ok("PATCH", "limits", "{'maxTopics':4711}");
        ok("PATCH", "alerting", "{'lag':4712}");
        ok("PUT", "baseline", "{'names':['planned']}");
    }

    private void governance(String age) {
        ok("PUT", "templates/" + age, "{'queues':3}");
        ok("PUT", "rules/" + age + "-big*", "{'effect':'require-approval','template':'" + age + "'}");
        ok("POST", "topic-requests", "{'name':'" + age + "-big','owners':['ada'],'messagesPerDay':9}");
    }

    private void access(String age) throws IOException {
        String grant = GuardedNode.grant("topic", age + "-sent", "publish");
        ok("POST", "users", "{'name':'%s','secretKey':'key-of-%1$s','grants':[%s]}".formatted(age, grant));
        ok("POST", "users/" + age + "/tokens", "{'label':'deploys'}");
        ok("PUT", "quotas/user:" + age, "{'messagesPerSecond':5000}");
        String token = ok("POST", "topics/" + topic(age + "-sent") + "/send-token", "{}")
                .text("/token");
        Files.writeString(directory.resolve(age + ".token"), token);
    }

    private void messages(String topic, SluiceClient client) throws IOException {
        ok("POST", "topics", "{'name':'" + topic + "','queues':1,'owners':['ada'],'labels':{'team':'shop'}}");
        for (Compression kind : List.of(Compression.NONE, Compression.LZ4, Compression.ZSTD, Compression.ZLIB)) {
            client.producer(ProducerOptions.defaults().compression(kind))
                    .sendAndAwait(Message.to(topic)
                            .key(kind.name())
                            .tag("已付")
                            .property("region", "华东")
                            .body(kind.name().repeat(100)));
        }
        try (RawClient stock = new RawClient(node.brokerPort())) {
            stock.send(topic, 0, "stock");
        }
    }

    private void transactions(String name, SluiceClient client) {
        topic(name);
        TransactionalProducer producer =
                client.producer().transactions(name, check -> Uni.createFrom().item(Verdict.UNKNOWN));
        producer.prepare(Message.to(name).body("committed"))
                .chain(Transaction::commit)
                .await()
                .indefinitely();
        producer.prepare(Message.to(name).body("rolled back"))
                .chain(Transaction::rollBack)
                .await()
                .indefinitely();
        producer.prepare(Message.to(name).body("undecided")).await().indefinitely();
    }

    private void offsets(String age) throws IOException {
        String topic = age + "-orders";
        ok("POST", "groups", "{'name':'" + age + "-billing','maxMembers':4}");
        String billing = subscribe(age + "-billing", topic, "{'retries':5}");
        ok("POST", billing + "/reset", "{'queue':0,'offset':1}");
        settle(billing, "ack", take(billing, 2));
        soon().until(() -> "3".equals(http.get("groups/" + age + "-billing/lag").text("/queues/0/offset")));

        ok("POST", "groups", "{'name':'" + age + "-caches','mode':'broadcast'}");
        String caches = subscribe(age + "-caches", topic, "{}");
        settle(caches, "ack", take(caches, 1));

        try (RawClient stock = new RawClient(node.brokerPort())) {
            String lock = ("{'consumerGroup':'%s-billing','clientId':'c1',"
                            + "'mqSet':[{'topic':'%s','brokerName':'broker-a','queueId':0}]}")
                    .formatted(age, topic)
                    .replace('\'', '"');
            assertThat(stock.call(stock.request(LOCK_QUEUES, lock.getBytes(UTF_8)))
                            .body()
                            .toString(UTF_8))
                    .contains(topic);
        }
    }

    private void timers(String topic) {
        String path = "topics/" + topic(topic);
        String delayed = "{'body':'%s','delayMs':" + DUE_IN_MS + "}";
        Http.Answer receipt = ok("POST", path + "/messages", delayed.formatted("recalled"));
        ok("POST", path + "/messages", delayed.formatted("delayed"));
        ok(
                "POST",
                path + "/recall",
                "{'messageId':'%s','broker':'broker-a','dueAt':'%s'}"
                        .formatted(receipt.text("/messageId"), receipt.text("/dueAt")));
    }

    private void failures(String name, String settings, int count) {
        ok("POST", "groups", "{'name':'" + name + "'}");
        String subscription = subscribe(name, topic(name), settings);
        for (int i = 0; i < count; i++) {
            send(name, "failed " + i);
            settle(subscription, "nack", take(subscription, 1));
        }
        soon().until(() -> "0".equals(http.get("groups/" + name + "/lag").text("/queues/0/lag")));
    }

    private void leases(String name) {
        ok("POST", "groups", "{'name':'" + name + "','mode':'shared'}");
        String subscription = subscribe(name, topic(name), "{}");
        List.of("held", "done", "untouched").forEach(body -> send(name, body));
        settle(subscription, "ack", take(subscription, 2).subList(1, 2));
    }

    /** Enough for each to begin a segment, and so to write a snapshot. */
    private void fillBothLogs() {
        for (int i = 1; i <= CHANGES_IN_AN_AUDIT_FILE * 2; i++) {
            ok("PUT", "quotas/topic:filler", "{'messagesPerSecond':" + (1000 + i) + "}");
        }
        for (int i = 0; i < 3; i++) {
            send("filler", "x".repeat(50_000));
        }
    }

    private String topic(String name) {
        ok("POST", "topics", "{'name':'" + name + "','queues':1}");
        return name;
    }

    private String subscribe(String group, String topic, String settings) {
        String path = "groups/" + group + "/subscriptions/" + topic;
        ok("PUT", path, settings);
        return path;
    }

    private void send(String topic, String body) {
        ok("POST", "topics/" + topic + "/messages", "{'body':'" + body + "'}");
    }

    private List<String> take(String subscription, int count) {
        List<String> receipts = new ArrayList<>();
        String one = "{'waitMs':1000,'ackTimeoutMs':" + DUE_IN_MS + "}";
        soon().until(() -> {
            receipts.addAll(ok("POST", subscription + "/receive", one).json().findValuesAsText("receipt"));
            return receipts.size() == count;
        });
        return receipts;
    }

    private void settle(String subscription, String verb, List<String> receipts) {
        Http.Answer answer =
                ok("POST", subscription + "/" + verb, "{'receipts':['" + String.join("','", receipts) + "']}");
        assertThat(answer.json().get("settled").asInt()).isEqualTo(receipts.size());
    }

    private Http.Answer ok(String method, String path, String json) {
        Http.Answer answer = http.call(method, path, json);
        assertThat(answer.status()).as(answer.response().body()).isLessThan(300);
        return answer;
    }
}
