package io.sluice.node;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.Cli;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what {@link SampleData} wrote in each version, and uses all of it. */
class EveryKindOfStateTest {
    @TempDir
    Path directory;

    private Http nobody;
    private Http root;

    @ParameterizedTest
    @MethodSource("io.sluice.node.Fixtures#versions")
    void theDataOfAVersionOpensWhole(String version) throws IOException {
        Fixtures.unpack(version, directory);
        Cli.execute("", "store", "verify", directory.toString()).expect(0);

        try (TestNode node = TestNode.start(directory, Fixtures.FOR_EVER, "aclEnable=true")) {
            nobody = Http.to(node);
            root = as("root");
            settings();
            for (String age : SampleData.AGES) {
                governance(age);
                access(age);
                messages(age + "-orders");
                offsets(age);
                transactions(age + "-payments");
                timers(age + "-timers");
                failures(age);
                leases(age + "-leases");
                if (!List.of("0.1.0", "0.2.0").contains(version)) {
                    types(age + "-typed");
                }
                root.get("topics/" + age + "-gone").expect(404);
            }
            assertThat(root.get("audit?subject=old-gone").response().body())
                    .as("an entry that is only in the archive")
                    .contains("Deleted the topic 'old-gone'");
            assertThat(values("alerts", "kind")).isSubsetOf("wild-topic", "dead-letters");
        }
    }

    private void settings() {
        nobody.post("session", "{'name':'root','password':'" + SampleData.PASSWORD + "'}")
                .expect(200);
        assertThat(values("topics/TBW102", "writeQueues")).containsExactly("16");
        assertThat(values("config/queueWriteGrace", "value")).containsExactly("7s");
        assertThat(values("limits", "maxTopics")).containsExactly("4711");
        assertThat(values("alerting", "lag")).containsExactly("4712");
        assertThat(root.get("baseline/names").response().body()).contains("planned");
    }

    private void governance(String age) {
        assertThat(values("templates/" + age, "writeQueues")).containsExactly("3");
        assertThat(values("rules/" + age + "-big*", "template")).containsExactly(age);
        assertThat(values("topic-requests/" + age + "-big", "status")).containsExactly("pending");
    }

    private void access(String age) throws IOException {
        String sent = "topics/" + age + "-sent/messages";
        String token = Files.readString(directory.resolve(age + ".token"));
        as(age).post(sent, "{'body':'by a grant'}").expect(200);
        as(age).post("topics/filler/messages", "{'body':'without one'}").expect(403);
        nobody.with("Authorization", "Bearer " + token)
                .post(sent, "{'body':'by a token'}")
                .expect(200);
        assertThat(values("users/" + age, "label")).containsExactly("deploys");
        assertThat(values("quotas?q=user:" + age, "messagesPerSecond")).containsExactly("5000");
    }

    private void messages(String topic) {
        List<String> kinds = List.of("NONE", "LZ4", "ZSTD", "ZLIB");
        for (String kind : kinds) {
            Http.Answer found = root.get("topics/" + topic + "/search?key=" + kind);
            assertThat(List.of("offset", "tag", "properties/region", "body"))
                    .map(field -> found.text("/items/0/" + field))
                    .containsExactly(Integer.toString(kinds.indexOf(kind)), "已付", "华东", kind.repeat(100));
        }
        assertThat(bodies(topic)).hasSize(5).endsWith("stock");
        assertThat(values("topics/" + topic, "team")).containsExactly("shop");
        assertThat(values("topics/" + topic, "messageType")).containsExactly("mixed");
    }

    private void offsets(String age) {
        String group = "groups/" + age + "-billing";
        assertThat(values(group, "maxMembers")).containsExactly("4");
        assertThat(values(group, "fifo")).containsExactly("false");
        assertThat(root.get(group).json().get("retryDelaysMs")).isEmpty();
        assertThat(values(group + "/subscriptions/" + age + "-orders", "retries"))
                .containsExactly("5");
        assertThat(values(group + "/lag", "offset")).containsExactly("3");
        assertThat(values("groups/" + age + "-caches", "mode")).containsExactly("broadcast");
    }

    private void transactions(String name) {
        assertThat(bodies(name)).containsExactly("committed");
        List<String> pending = values("transactions?group=" + name, "id");
        assertThat(pending).hasSize(1);

        root.post("transactions/commit", "{'ids':['" + pending.get(0) + "']}").expect(200);

        assertThat(bodies(name)).containsExactly("committed", "undecided");
    }

    /** The recalled one was due first. */
    private void timers(String topic) {
        soon().untilAsserted(() -> assertThat(bodies(topic)).containsExactly("delayed"));
    }

    private void failures(String age) {
        assertThat(receive(age + "-retries", 1)).containsExactly("failed 0, attempt 2");
        assertThat(values("groups/" + age + "-letters/dead-letters", "body")).containsExactly("failed 1");
    }

    private void leases(String name) {
        assertThat(receive(name, 2)).containsExactlyInAnyOrder("held, attempt 2", "untouched, attempt 1");
    }

    private void types(String name) {
        assertThat(values("topics/" + name, "messageType")).containsExactly("fifo");
        assertThat(values("groups/" + name, "fifo")).containsExactly("true");
        assertThat(root.get("groups/" + name).json().get("retryDelaysMs")).hasToString("[7,8]");
    }

    private List<String> receive(String name, int count) {
        List<String> received = new ArrayList<>();
        soon().until(() -> {
            String path = "groups/" + name + "/subscriptions/" + name + "/receive";
            for (JsonNode item : root.post(path, "{'limit':10,'waitMs':1000}")
                    .expect(200)
                    .json()
                    .get("items")) {
                received.add(item.at("/message/body").asText() + ", attempt " + item.get("attempt"));
            }
            return received.size() >= count;
        });
        return received;
    }

    private List<String> bodies(String topic) {
        List<String> bodies = new ArrayList<>();
        String offset = "0";
        Http.Answer page;
        do {
            page = root.get("topics/" + topic + "/messages?queue=0&offset=" + offset)
                    .expect(200);
            bodies.addAll(page.json().findValuesAsText("body"));
            offset = page.text("/nextOffset");
        } while (!offset.equals(page.text("/maxOffset")));
        return bodies;
    }

    private List<String> values(String path, String field) {
        return root.get(path).expect(200).json().findValuesAsText(field);
    }

    private Http as(String user) {
        return nobody.with("Authorization", GuardedNode.basic(user, "key-of-" + user));
    }
}
