package io.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.broker.api.OffsetService;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.TagFilter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.testing.Batches;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.wire.Body;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes every request as each kind of caller. One that is new fails here until it has a rule, both in the product and
 * in these tables, which give who is let in beside the admin.
 */
class EveryRequestTest {
    private static final List<String> USERS = List.of("viewer", "stranger", "owner");

    /** The first expression that fits counts. */
    private static final String ROUTES = """
            GET (/api/v1|/openapi.*|/health/.*)                             = nobody viewer stranger owner
            \\w+ session                                                     = nobody viewer stranger owner
            GET (topics/orders/(messages|search|tail)|.*dead-letters.*)     = owner
            GET groups/billing/member/threads                               = owner
            GET transactions/7                                              =
            GET (users|users/other|audit|clients|config.*|alerting|manifest) = viewer
            GET (rebalance|trace|transactions|/metrics)                     = viewer
            GET (topics|groups|brokers|rules|templates|topic-requests).*    = viewer stranger owner
            GET (backlogs|nodes|history|removals|alerts|limits|quotas|baseline.*) = viewer stranger owner
            GET (rights|send-tokens|alerts/summary)                         = viewer stranger owner
            POST (topics|groups|topic-requests)                             = stranger owner
            (POST|PUT|PATCH|DELETE) (topics/orders|groups/billing).*        = owner
            (POST|PUT|PATCH|DELETE) .*                                      =
            """;

    private static final String CODES = """
            (GET|LIST)_(KEY|USER|ACL)S?|ALL_PRODUCERS                 = viewer
            (PUT|DELETE)_KEY|\\w+_(USER|ACL)|DELETE_(EXPIRED|UNUSED)_\\w+ =
            (SYSTEM_)?TOPICS_\\w+|GROUP_CONFIG|ALL_PROGRESS|RUNNING_INFO = ANY
            PUT_GROUPS|QUEUE_ENTRIES|CONSUME_DIRECTLY                 = owner
            ROUTE|LEAVE|END_TRANSACTION|CLUSTER_INFO|LIST_\\w+|(MIN|MAX)_OFFSET|OFFSET_BY_TIME = ANY
            EARLIEST_STORE_TIME|CHECK_FILTER|QUERY_ASSIGNMENT|FIND_BY_POSITION = ANY
            (ALL_\\w+|TOPIC)_CONFIGS?|\\w+_STATUS|GROUPS_OF_TOPIC|PROGRESS|CONSUMER_CONNECTIONS|RATES|ALL_OFFSETS = ANY
            POP.*|PEEK|(BATCH_)?ACK|CHANGE_INVISIBLE_TIME             = owner
            REPLY.*                                                   = stranger owner
            PRODUCER_CONNECTIONS|GET_\\w+_CONFIG                       = viewer
            SET_\\w+_CONFIG|\\w+_WRITE_PERM                             =
            SEND.*|(LITE_)?PULL|RECALL|HEARTBEAT|(UN)?LOCK|FIND_BY_KEY = owner
            (QUERY|COMMIT)_OFFSET|RESET_OFFSETS|(PUT|DELETE)_(TOPIC.*|GROUP)|SET_CONSUME_MODE = owner
            """;

    /** Only the broker sends these. */
    private static final Set<String> PUSHES = Set.of(
            "MEMBERS_CHANGED",
            "CHECK_TRANSACTION",
            "DELIVER_REPLY",
            "GRANT",
            "REVOKE",
            "DELIVER",
            "ENDED",
            "CONFIG",
            "ROUTE_CHANGED",
            "CHECK",
            "REPLIED",
            "DUMP_THREADS");

    private static final String CALLS = """
            FIND_ROUTE|PING|REGISTER_PRODUCER|DECIDE|CREDIT|COMMIT|FAIL|RECEIVE|UNSUBSCRIBE = viewer stranger owner
            THREADS|DRAIN                                                     = viewer stranger owner
            COPY_IN                                                           =
            REPLY                                                             = stranger owner
            PRODUCE|PREPARE|RECALL|CREATE_TOPIC|SUBSCRIBE|SETTLE              = owner
            """;

    private static final String NO_RULE = "no rule of access";
    private static final Set<ErrorCode> REFUSALS = Set.of(ErrorCode.DENIED, ErrorCode.UNAUTHENTICATED);

    private static GuardedNode node;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        node = GuardedNode.start(directory);
        node.addUser("guessed", "admin", ""); // wrong keys lock this one out, and none of the others
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void everyHttpRoute() {
        JsonNode routes = node.nobody().get("/api/v1").json().get("endpoints");

        assertThat(routes).hasSizeGreaterThan(100).allSatisfy(title -> {
            String route = filledIn(title.asText());
            List<String> admitted = new ArrayList<>();
            for (String user : USERS) {
                admitted.addAll(refusal(node.as(user), route) == 0 ? List.of(user) : List.of());
            }
            int ofNobody = refusal(node.nobody(), route);
            if (ofNobody != 401) {
                admitted.add(0, "nobody");
            }

            assertThat(String.join(" ", admitted)).as(route).isEqualTo(expected(ROUTES, route));
            assertThat(refusal(node.admin(), route)).as(route).isZero();
            assertThat(refusal(node.nobody().with("Authorization", "Bearer sluice-user.guessed.00"), route))
                    .as(route)
                    .isIn(401, 429);
        });
    }

    @Test
    void everyRequestCodeOfRocketMq() throws Exception {
        Map<String, Integer> codes = new TreeMap<>();
        EnumSet.complementOf(EnumSet.of(RequestCode.UNKNOWN)).forEach(code -> codes.put(code.name(), code.number()));

        assertThat(codes).hasSizeGreaterThan(50);
        codes.forEach((name, code) -> {
            for (Address port : List.of(
                    node.node().node().brokerAddress(), node.node().node().namesrvAddress())) {
                List<String> admitted = USERS.stream()
                        .filter(user -> isAdmitted(port, code, user, node.keyOf(user)))
                        .toList();

                assertThat(String.join(" ", admitted))
                        .as(name)
                        .isEqualTo(PUSHES.contains(name) ? "" : expected(CODES, name));
                assertThat(isAdmitted(port, code, "admin", node.keyOf("admin")))
                        .as(name)
                        .isEqualTo(!PUSHES.contains(name));
                assertThat(isAdmitted(port, code, "guessed", "a-wrong-key"))
                        .as(name)
                        .isFalse();
                assertThat(isAdmitted(port, code, null, "")).as(name).isFalse();
            }
        });
    }

    @Test
    void everyCallOfSluice() {
        List<Call> calls = Stream.of(Call.values())
                .filter(call -> call != Call.CHALLENGE && call != Call.AUTHENTICATE)
                .toList();

        assertThat(calls).allSatisfy(call -> {
            String admitted = USERS.stream()
                    .filter(user -> isAdmitted(call, user, node.keyOf(user)))
                    .collect(Collectors.joining(" "));

            assertThat(admitted)
                    .as("%s", call)
                    .isEqualTo(PUSHES.contains(call.name()) ? "" : expected(CALLS, call.name()));
            assertThat(isAdmitted(call, "guessed", "a-wrong-key"))
                    .as("%s", call)
                    .isFalse();
            assertThat(isAdmitted(call, null, "")).as("%s", call).isFalse();
        });
    }

    private static String expected(String table, String request) {
        return table.lines()
                .map(line -> line.split("=", -1))
                .filter(cells -> request.matches(cells[0].strip()))
                .map(cells -> cells[1].strip().replace("ANY", String.join(" ", USERS)))
                .findFirst()
                .orElseThrow(() -> new AssertionError(request + " is not in the table"));
    }

    private static String filledIn(String title) {
        return title.replace("/api/v1/", "")
                .replace("topics/{name}", "topics/orders")
                .replace("groups/{name}", "groups/billing")
                .replace("{topic}", "orders")
                .replace("{id}", "7")
                .replaceAll("\\{\\w+}", "other");
    }

    /** The status, or 0 if it was let in. Then an unknown parameter stops it, before it has any effect. */
    private static int refusal(Http http, String route) {
        String[] parts = route.split(" ");
        Http.Answer answer = http.call(parts[0], parts[1] + "?unknown=1", "{}");
        assertThat(answer.status()).as(route).isIn(400, 401, 403, 429);
        return answer.status() == 400 ? 0 : answer.status();
    }

    /** The request has what any rule reads, and too little for most handlers to do anything. */
    private static boolean isAdmitted(Address port, int code, String user, String key) {
        byte[] body = """
                {"groupName":"billing","consumerGroup":"billing","mqSet":[{"topic":"orders"}],
                 "acks":[{"c":"billing","t":"orders","b":"AQ=="}],
                 "topicConfigList":[{"topicName":"orders"}],"groupConfigList":[{"groupName":"billing"}],
                 "consumerDataSet":[{"groupName":"billing","subscriptionDataSet":[{"topic":"orders"}]}]}
                """.getBytes(UTF_8);
        try (RawClient client = new RawClient(port)) {
            Frame request = client.request(
                    code,
                    body,
                    "topic=orders",
                    "b=orders",
                    "namespace=team",
                    "consumerGroup=billing",
                    "group=billing",
                    "groupName=billing");
            Frame answer = client.call(user == null ? request : GuardedNode.signed(request, user, key));
            if (answer.code() == 0) {
                node.restore();
            }
            boolean isPutOff = Long.toString(OffsetService.UNKNOWN_OFFSET)
                    .equals(answer.fields().find("offset"));
            return answer.code() != 16
                    && !isPutOff
                    && !String.valueOf(answer.remark()).contains(NO_RULE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isAdmitted(Call call, String user, String key) {
        try (RawClient client = new RawClient(node.node().brokerPort())) {
            if (user != null) {
                Challenge challenge = Call.read(client.call(Call.CHALLENGE, Body.EMPTY), Challenge.class);
                client.call(Call.AUTHENTICATE, new Authenticate(user, challenge.proofWith(key)));
            }
            Frame answer = client.call(call, bodyOf(call));
            SluiceException refusal = Call.failureIn(answer);
            if (refusal == null && (call == Call.PRODUCE || call == Call.PREPARE)) {
                refusal = Call.read(answer, Produced::read).results().get(0).failure();
            }
            return refusal == null
                    || !(REFUSALS.contains(refusal.code())
                            || refusal.getMessage().contains(NO_RULE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Body bodyOf(Call call) {
        long orders = node.admin().get("topics/orders").json().get("id").asLong();
        Batch batch = Batches.of("x");
        return switch (call) {
            case PRODUCE -> new Produce(List.of(new Produce.Item(orders, 0, Sequence.NONE, batch)));
            case PREPARE -> new Prepare(7, "shop", orders, 0, 0, batch);
            case RECALL -> new Recall("orders", "id", 1);
            case CREATE_TOPIC -> new CreateTopicRequest("orders", 0, true, "test");
            case SUBSCRIBE ->
                new Subscribe(
                        1, "billing", "test", "test", false, false, orders, TagFilter.ALL, StartAt.LATEST, 1024, 0, 0);
            case SETTLE -> new Settlement("billing", orders, List.of(1L), Settlement.Answer.ACK);
            default -> Body.EMPTY;
        };
    }
}
