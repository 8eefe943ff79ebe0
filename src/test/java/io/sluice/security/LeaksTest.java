package io.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user must not see, and what must not outlast a user's rights. */
class LeaksTest {
    private final List<String> posted = new CopyOnWriteArrayList<>();
    private HttpServer endpoint;
    private String url;
    private GuardedNode node;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/", post -> {
            posted.add(new String(post.getRequestBody().readAllBytes(), UTF_8));
            post.sendResponseHeaders(204, -1);
            post.close();
        });
        endpoint.start();
        url = "http://127.0.0.1:" + endpoint.getAddress().getPort() + "/hush";
        node = GuardedNode.start(directory, "proxyAllowedUrls=" + url, "alertAllowedUrls=" + url, "metricsPort=0");
    }

    @AfterEach
    void stop() {
        node.close();
        endpoint.stop(0);
    }

    @Test
    void aProxyUrlIsShownOnlyToThoseWhoAdministerItsGroup() {
        postOrdersAs("owner");

        for (String path : List.of("groups", "groups/billing", "backlogs")) {
            assertThat(body("owner", path)).contains(url);
            assertThat(body("stranger", path)).contains("billing").doesNotContain("hush");
        }
        for (String path : List.of("groups/billing", "audit", "manifest")) {
            assertThat(body("admin", path)).contains(url);
            assertThat(body("viewer", path)).contains("billing").doesNotContain("hush");
        }
        assertThat(body("viewer", "config"))
                .contains(url.replace("hush", "..."))
                .doesNotContain("hush");

        endpoint.stop(0);
        send("unreachable");
        await().until(() -> body("stranger", "alerts").contains("cannot be reached"));
        assertThat(body("stranger", "alerts")).doesNotContain("127.0.0.1");
    }

    @Test
    void aProxyGroupPostsOnlyWhileWhoeverSetItUpMayConsumeAndLosesNothing() {
        postOrdersAs("owner");
        send("first");
        await().until(() -> posted.toString().contains("first"));

        node.setGrants("owner", "{'on':'topic','pattern':'orders','rights':['consume'],'deny':true}");
        assertHeldBack("second", "'owner', who set it");
        node.setGrants("owner", "");
        awaitPosted("second");

        node.admin().call("DELETE", "users/owner", "").expect(204);
        node.addUser("owner", "admin", "");
        assertHeldBack("third", "owner (deleted)");
        node.admin()
                .call("PATCH", "groups/billing", "{'proxyUrl':'" + url + "'}")
                .expect(200);
        awaitPosted("third");
    }

    @Test
    void aSendTokenEndsWithTheRightsOfWhoeverMadeIt() {
        Http former = holderOf(node.as("owner").post("topics/orders/send-token", "{}"));
        former.post("topics/orders/messages", "{'body':'x'}").expect(200);
        Http current = holderOf(node.admin().post("topics/orders/send-token", "{'graceMs':3600000}"));
        former.post("topics/orders/messages", "{'body':'x'}").expect(200);

        node.admin().call("PATCH", "topics/orders", "{'owners':[]}").expect(200);
        former.post("topics/orders/messages", "{'body':'x'}").expect(401);
        node.admin().call("DELETE", "users/owner", "").expect(204);
        node.addUser("owner", "admin", "");

        former.post("topics/orders/messages", "{'body':'x'}").expect(401);
        current.post("topics/orders/messages", "{'body':'x'}").expect(200);
    }

    @Test
    void aNewUserInheritsNothingFromADeletedOneOfItsName() {
        node.admin()
                .call("PUT", "templates/ours", "{'queues':1,'owners':['owner','stranger']}")
                .expect(200);
        node.as("owner")
                .post("topic-requests", "{'name':'wished','messagesPerDay':1,'owners':['owner']}")
                .expect(201);

        node.admin().call("DELETE", "users/owner", "").expect(204);
        node.addUser("owner", "member", "");
        node.admin().post("topic-requests/wished/approve", "{}").expect(200);

        for (String path : List.of("topics/orders", "groups/billing", "topics/wished")) {
            node.as("owner").call("DELETE", path, "").expectProblem(403, "DENIED");
        }
        assertThat(node.admin().get("templates/ours").json().get("owners")).hasToString("[\"stranger\"]");
    }

    @Test
    void aUserThatOwnsMoreThanOneChangeHoldsIsDeletedInSeveral() {
        String labels = IntStream.range(0, 32)
                .mapToObj(number -> "'%0128d':'%0128d'".formatted(number, number))
                .collect(Collectors.joining(","));
        String groups = IntStream.range(0, 150)
                .mapToObj(number -> "{'name':'g%s','owners':['owner'],'labels':{%s}}".formatted(number, labels))
                .collect(Collectors.joining(","));
        node.admin().post("manifest/apply", "{'groups':[" + groups + "]}").expect(200);

        node.admin().call("DELETE", "users/owner", "").expect(204);

        node.admin().get("users/owner").expect(404);
        assertThat(node.admin().get("groups?owner=owner").json().get("items")).isEmpty();
        assertThat(body("admin", "audit?subject=owner")).contains("Deleting the user", "Deleted the user");
    }

    @Test
    void aGroupsRetriesAndDeadLettersNeedTheRightToItsTopics() throws IOException {
        node.admin().call("PUT", "groups/billing/subscriptions/orders", "{}").expect(200);
        node.admin().call("PUT", "groups/billing/subscriptions/other", "{}").expect(200);
        Http owner = node.as("owner");

        assertThat(owner.get("groups/billing/dead-letters").expect(403).text("/detail"))
                .contains("topic 'other'");
        owner.get("groups/billing/dead-letters?topic=orders").expect(200);
        owner.get("groups/billing/dead-letters?topic=other").expect(403);
        owner.get("groups/billing/dead-letters/broker-a:0").expect(403);
        owner.get("topics/%25DLQ%25billing/messages?queue=0").expect(403);
        assertThat(pullRetries().remark()).contains("may not consume from the topic 'other'");

        node.admin().call("DELETE", "groups/billing/subscriptions/other", "").expect(204);
        assertThat(pullRetries().code()).isEqualTo(Responses.NOTHING_NEW);
        owner.get("groups/billing/dead-letters").expect(403);
        node.setGrants("owner", GuardedNode.grant("topic", "other", "consume"));
        owner.get("groups/billing/dead-letters").expect(200);
    }

    @Test
    void aTraceNamesTheUserThatSentItWhateverItSays() throws IOException {
        try (SluiceClient client = node.client("stranger")) {
            client.producer()
                    .sendAndAwait(Message.to(Names.TRACES)
                            .property("TRACE_USER", "owner")
                            .key("o-17")
                            .body(String.join(
                                            "\u0001", "Pub", "1", "region", "group", "orders", "ID", "", "o-17", "host",
                                            "1", "1", "0", "", "true")
                                    + "\u0002"));
        }

        assertThat(node.admin()
                        .get("topics/" + Names.TRACES + "/messages?queue=0")
                        .text("/items/0/properties/TRACE_USER"))
                .isEqualTo("stranger");
        assertThat(node.admin().get("trace?key=o-17").response().body()).contains("\"stranger (");
        node.as("stranger")
                .post("topics/" + Names.TRACES + "/messages", "{'body':'x'}")
                .expect(403);
    }

    @Test
    void theMetricsPortShowsHealthToAllAndMetricsToViewers() {
        Http port = new Http(node.node().node().metricsAddress());

        port.get("/health/ready").expect(200);
        port.get("/metrics").expect(401);
        port.with("Authorization", GuardedNode.basic("viewer", node.keyOf("viewer")))
                .get("/metrics")
                .expect(200);
    }

    private void postOrdersAs(String user) {
        node.as(user)
                .call("PUT", "groups/billing/subscriptions/orders", "{'start':'earliest'}")
                .expect(200);
        node.as(user)
                .call("PATCH", "groups/billing", "{'mode':'proxy','proxyUrl':'" + url + "'}")
                .expect(200);
    }

    private void assertHeldBack(String message, String alert) {
        send(message);
        await().until(() -> body("admin", "alerts").contains(alert));
        assertThat(posted.toString()).doesNotContain(message);
    }

    private void awaitPosted(String message) {
        await().atMost(Duration.ofSeconds(30)).until(() -> posted.toString().contains(message));
    }

    private void send(String message) {
        node.admin()
                .post("topics/orders/messages", "{'body':'" + message + "'}")
                .expect(200);
    }

    private Frame pullRetries() throws IOException {
        try (RawClient client = new RawClient(node.node().brokerPort())) {
            Frame pull = client.request(
                    RequestCode.PULL.number(),
                    new byte[0],
                    "consumerGroup=billing",
                    "topic=%RETRY%billing",
                    "queueId=0",
                    "queueOffset=0",
                    "maxMsgNums=1",
                    "sysFlag=4",
                    "commitOffset=0",
                    "suspendTimeoutMillis=0",
                    "subscription=*",
                    "subVersion=0");
            return client.call(GuardedNode.signed(pull, "owner", node.keyOf("owner")));
        }
    }

    private Http holderOf(Http.Answer issued) {
        return node.nobody()
                .with("Authorization", "Bearer " + issued.expect(200).text("/token"));
    }

    private String body(String user, String path) {
        return node.as(user).get(path).expect(200).response().body();
    }
}
