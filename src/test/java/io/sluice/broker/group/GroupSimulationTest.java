package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Members of every kind join, disconnect, fail messages and change their tags in a seeded order, while the broker's
 * clock is moved on and a webhook takes over once. Some messages are half messages that only a check commits. A message
 * is owed to each member that wanted it when it was sent and still does, and the group must acknowledge all of those.
 */
class GroupSimulationTest extends OnOneNode {
    private static final int STEPS = 150;
    private static final List<String> TAGS = List.of("a", "b", "c", "a || b", "b || c");

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<String> failed = ConcurrentHashMap.newKeySet();
    private final Map<SimulatedMember, Set<String>> owed = new LinkedHashMap<>();
    private final Set<SimulatedMember> present = new LinkedHashSet<>();
    private final Map<Long, String> halfMessages = new HashMap<>();
    private final AtomicInteger posts = new AtomicInteger();
    private RawClient producer;
    private HttpServer endpoint;

    static Stream<Arguments> runs() {
        return LongStream.rangeClosed(1, Long.getLong("simulation.seeds", 4))
                .boxed()
                .flatMap(seed -> Stream.of(Arguments.of("cluster", seed), Arguments.of("shared", seed)));
    }

    @AfterEach
    void disconnect() throws IOException {
        producer.close();
        endpoint.stop(0);
        for (SimulatedMember member : present) {
            member.disconnect();
        }
    }

    @ParameterizedTest(name = "{0} mode, seed {1}")
    @MethodSource("runs")
    void noMessageThatAMemberWantsIsPassedOver(String mode, long seed) throws IOException {
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/", this::answerPost);
        endpoint.start();
        String url = "http://127.0.0.1:" + endpoint.getAddress().getPort() + "/hook";
        node.restart("filterGrace=1d", "proxyAllowedUrls=" + url);
        producer = new RawClient(node.brokerPort());
        http().post("groups", "{'name': 'billing', 'mode': '%s'}".formatted(mode))
                .expect(201);
        http().call(
                        "PUT",
                        SUBSCRIPTION,
                        "{'start': 'earliest', 'backoffMs': 5000, 'maxBackoffMs': 5000, 'retries': 100}");
        Random random = new Random(seed);
        // The Sluice client takes every member's tags at once, which would hide mistakes, so not every run has it.
        // Nor has every run a gRPC member, which makes the group a shared one.
        int kinds = 2 + (int) ((seed - 1) % 4);
        // A group whose members all agree may change its tags for good. With this one here, they never all agree.
        SimulatedMember constant = SimulatedMember.rocketMq(node, "constant", "z", this::handle);
        constant.connect();
        present.add(constant);

        int webhookStep = random.nextInt(STEPS);
        for (int step = 0; step < STEPS; step++) {
            step(random, kinds, step);
            if (step == webhookStep) {
                letAWebhookRead(url, mode);
            }
        }
        for (SimulatedMember member : owed.keySet()) {
            if (present.add(member)) {
                member.connect();
            }
        }

        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(45))
                .untilAsserted(() -> {
                    advanceClock(Duration.ofSeconds(3));
                    answerChecks();
                    for (SimulatedMember member : present) {
                        member.poll();
                    }
                    assertThat(halfMessages).isEmpty();
                    assertThat(owed.values().stream().flatMap(Set::stream).filter(body -> !acknowledged.contains(body)))
                            .isEmpty();
                });
        assertThat(acknowledged).hasSizeGreaterThan(20);
        assertThat(failed).isNotEmpty();
    }

    private void step(Random random, int kinds, int step) throws IOException {
        List<SimulatedMember> all = List.copyOf(owed.keySet());
        SimulatedMember any = all.isEmpty() ? null : all.get(random.nextInt(all.size()));
        String tags = TAGS.get(random.nextInt(TAGS.size()));
        int choice = random.nextInt(20);
        if (any == null || (choice < 2 && all.size() < 6)) {
            join(random.nextInt(kinds), "member" + step, tags);
        } else if (choice < 10) {
            send("abc".charAt(random.nextInt(3)) + "-" + step, random.nextInt(2), choice == 9);
        } else if (choice < 12 && present.remove(any)) {
            any.disconnect();
        } else if (present.add(any)) {
            any.connect();
        } else if (choice == 12) {
            any.changeTags(tags, random.nextBoolean());
            owed.get(any).removeIf(body -> !wants(any, body));
        } else {
            advanceClock(Duration.ofSeconds(random.nextInt(8)));
            answerChecks();
            any.poll();
        }
    }

    /** Proxy mode shuts clients out, so the webhook takes over from them and hands back, perhaps in mid-request. */
    private void letAWebhookRead(String url, String mode) throws IOException {
        patch(GROUP, "{'mode': 'proxy', 'proxyUrl': '%s'}".formatted(url));
        send("z-posted", 0, false);
        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            advanceClock(Duration.ofSeconds(1)); // it waits for the leases that are out
            return posts.get() > 0;
        });
        patch(GROUP, "{'mode': '%s'}".formatted(mode));
    }

    private void answerPost(HttpExchange exchange) throws IOException {
        List<JsonNode> failedIds = new ArrayList<>();
        for (JsonNode message : Http.parse(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8))
                .get("messages")) {
            if (handle(message.get("body").asText(), message.get("attempt").asInt()) == SimulatedMember.Outcome.FAIL) {
                failedIds.add(message.get("messageId"));
            }
        }
        byte[] answer = ("{\"failed\": " + failedIds + "}").getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(200, answer.length);
        exchange.getResponseBody().write(answer);
        exchange.close();
        posts.incrementAndGet();
    }

    private void join(int kind, String id, String tags) throws IOException {
        SimulatedMember member = switch (kind) {
            case 4 -> SimulatedMember.grpc(node, id, tags, this::handle);
            case 3 -> SimulatedMember.sluice(node, id, tags, this::handle);
            case 2 -> SimulatedMember.http(node, id, tags, this::handle);
            default -> SimulatedMember.rocketMq(node, id, tags, this::handle);
        };
        member.connect();
        present.add(member);
        owed.put(member, new HashSet<>());
    }

    private void send(String body, int queue, boolean isHalf) throws IOException {
        String properties = "i=TAGS\u0001" + body.charAt(0) + "\u0002"
                + (isHalf ? "TRAN_MSG\u0001true\u0002PGROUP\u0001pay\u0002" : "");
        Frame receipt = producer.call(producer.request(
                310,
                body.getBytes(StandardCharsets.UTF_8),
                "a=pay",
                "b=orders",
                "e=" + queue,
                "f=" + (isHalf ? 4 : 0),
                "g=" + System.currentTimeMillis(),
                properties));
        assertThat(receipt.code()).as(receipt.remark()).isZero();
        if (isHalf) {
            halfMessages.put(Long.parseLong(receipt.fields().find("msgId").substring(16), 16), body);
        } else {
            owe(body);
        }
    }

    private void answerChecks() throws IOException {
        producer.maxOffset("orders", 0);
        while (producer.hasPushes()) {
            long id = Long.parseLong(producer.read().fields().find("commitLogOffset"));
            assertThat(producer.call(37, "producerGroup=pay", "commitLogOffset=" + id, "commitOrRollback=8")
                            .code())
                    .isZero();
            Optional.ofNullable(halfMessages.remove(id)).ifPresent(this::owe);
        }
    }

    private void owe(String body) {
        owed.forEach((member, bodies) -> {
            if (wants(member, body)) {
                bodies.add(body);
            }
        });
    }

    private static boolean wants(SimulatedMember member, String body) {
        return member.tags.contains(body.substring(0, 1));
    }

    /** A third of the messages fail their first attempt. */
    private SimulatedMember.Outcome handle(String body, int attempt) {
        boolean fails = attempt == 1 && body.hashCode() % 3 == 0;
        (fails ? failed : acknowledged).add(body);
        return fails ? SimulatedMember.Outcome.FAIL : SimulatedMember.Outcome.ACKNOWLEDGE;
    }
}
