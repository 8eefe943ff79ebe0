package io.sluice.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Http;
import io.sluice.testing.Http.Answer;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopicApiTest {
    private TestNode node;
    private Http http;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        http = Http.to(node);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aCreatedTopicShowsItsQueuesOffsetsAndRoute() {
        Answer created = http.post("topics", "{'name':'orders','queues':2,'retentionMs':60000}")
                .expect(201);
        http.post("topics/orders/messages", "{'body':'a','queue':1}").expect(200);

        Answer shown = http.get(created.header("Location")).expect(200);

        assertThat(shown.json().fieldNames())
                .toIterable()
                .containsExactly(
                        "name",
                        "id",
                        "version",
                        "origin",
                        "createdAt",
                        "createdBy",
                        "retentionMs",
                        "owners",
                        "description",
                        "labels",
                        "messageType",
                        "wild",
                        "skewed",
                        "subscribers",
                        "brokers",
                        "figures");
        assertThat(shown.text("/origin")).isEqualTo("manual");
        assertThat(shown.json().get("brokers")).isEqualTo(Http.parse("""
                [{"broker":"broker-a","readQueues":2,"writeQueues":2,"perm":6,"offsets":[
                  {"queue":0,"minOffset":0,"maxOffset":0},{"queue":1,"minOffset":0,"maxOffset":1}]}]"""));
        assertThat(http.get("topics/orders/route").json().get("brokers"))
                .isEqualTo(Http.parse("""
                [{"broker":"broker-a","cluster":"DefaultCluster","address":"127.0.0.1:%s",
                  "readQueues":2,"writeQueues":2,"perm":6}]""".formatted(node.brokerPort())));
        http.post("topics", "{'name':'orders'}").expectProblem(409, "TOPIC_EXISTS");
    }

    @Test
    void aChangeOrDeletionUnderAnOldETagIsRefused() {
        String first = http.post("topics", "{'name':'orders'}").header("ETag");

        Answer changed = http.call("PATCH", "topics/orders", "{'writeQueues':3}", "If-Match", first);

        assertThat(changed.expect(200).text("/brokers/0/writeQueues")).isEqualTo("3");
        assertThat(changed.text("/brokers/0/readQueues")).isEqualTo("8");
        http.call("PATCH", "topics/orders", "{'perm':4}", "If-Match", first).expectProblem(412, "STALE_VERSION");
        http.call("DELETE", "topics/orders", "", "If-Match", first).expectProblem(412, "STALE_VERSION");
        http.call("DELETE", "topics/orders", "", "If-Match", "7").expectProblem(400, "INVALID_REQUEST");
        http.call("DELETE", "topics/orders", "", "If-Match", changed.header("ETag"))
                .expect(204);
        http.get("topics/orders").expectProblem(404, "NO_SUCH_TOPIC");
    }

    @Test
    void retentionMayExceedTheBrokersAndGoesBackToIt() {
        http.post("topics", "{'name':'orders','retentionMs':5000}").expect(201);

        http.call("PATCH", "topics/orders", "{'retentionMs':999999999999}").expect(200);
        http.call("PATCH", "topics/orders", "{'retentionMs':-2}").expectProblem(400, "INVALID_REQUEST");
        Answer reset = http.call("PATCH", "topics/orders", "{'retentionMs':0}").expect(200);

        assertThat(reset.json().has("retentionMs")).isFalse();
    }

    @Test
    void theTemplateSizesNewTopicsAndShowsItsTruePermission() {
        Answer template =
                http.call("PATCH", "topics/TBW102", "{'queues':16,'perm':4}").expect(200);

        assertThat(template.text("/origin")).isEqualTo("system");
        assertThat(template.text("/brokers/0/perm")).isEqualTo("4");
        assertThat(template.json().get("creation"))
                .isEqualTo(Http.parse("{\"autoCreateTopicEnable\":true,\"autoCreateQueueRule\":\"template\"}"));
        assertThat(http.get("topics/TBW102/route").text("/brokers/0/perm")).isEqualTo("6");
        assertThat(http.post("topics", "{'name':'orders'}").text("/brokers/0/writeQueues"))
                .isEqualTo("16");
        http.call("DELETE", "topics/TBW102", "").expectProblem(403, "RESERVED_NAME");
    }

    @Test
    void aNameWithPercentAndBarIsDecodedOnce() {
        Answer created = http.post("topics", "{'name':'a%41|b'}").expect(201);

        assertThat(created.header("Location")).isEqualTo("/api/v1/topics/a%2541%7Cb");
        assertThat(http.get(created.header("Location")).text("/name")).isEqualTo("a%41|b");
        assertThat(http.post("topics/a%2541%7Cb/messages", "{'body':'x'}").text("/topic"))
                .isEqualTo("a%41|b");
    }

    @Test
    void pagesTogetherHoldEveryTopicOnce() {
        List<String> paged = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Answer page = http.get("topics?limit=5&cursor=" + cursor).expect(200);
            assertThat(page.json().get("items")).hasSizeBetween(1, 5);
            paged.addAll(page.json().findValuesAsText("name"));
            cursor = page.text("/nextCursor");
        }

        assertThat(paged)
                .hasSizeGreaterThan(10)
                .isSorted()
                .isEqualTo(http.get("topics").json().findValuesAsText("name"));
    }

    @Test
    void theAuditLogSaysWhoChangedWhatAndWhyNewestFirst() {
        http.call("POST", "topics", "{'name':'orders','reason':'launch'}", "User-Agent", "deploy/1");
        http.call("DELETE", "topics/orders?reason=no%20longer%20used", "");

        Answer newest = http.get("audit?limit=1");
        Answer older = http.get("audit?limit=1&cursor=" + newest.text("/nextCursor"));

        assertThat(newest.text("/items/0/action")).isEqualTo("delete-topic");
        assertThat(newest.text("/items/0/reason")).isEqualTo("no longer used");
        assertThat(older.json().at("/items/0").fieldNames())
                .toIterable()
                .startsWith("index", "at", "actor", "address", "requestId", "action", "subject", "summary", "reason");
        assertThat(older.text("/items/0/actor")).isEqualTo("HTTP client deploy/1");
        assertThat(older.text("/items/0/address")).startsWith("127.0.0.1:");
        http.get("audit?cursor=x").expectProblem(400, "INVALID_REQUEST");
    }
}
