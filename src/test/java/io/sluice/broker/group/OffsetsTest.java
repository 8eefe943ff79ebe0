package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.client.SluiceClient;
import io.sluice.model.ErrorCode;
import io.sluice.model.StartAt;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawMember;
import io.sluice.wire.Consumption;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OffsetsTest extends OnOneNode {
    private static final String RESET = SUBSCRIPTION + "/reset";

    @Test
    void lagIsShownWithItsAgeAndOwnerAndRaisesItsAlarm() throws IOException {
        RawMember member = joinAlone("a");
        patch(SUBSCRIPTION, "{'lagAlarm': 3}");
        long beforeMs = System.currentTimeMillis();
        send(0, "x", "y", "z");
        assertThat(alerts()).containsExactly("group-lag");

        member.commit(member.held.get(0), 1);

        assertThat(alerts()).isEmpty();
        assertThat(lag("lag")).containsExactly("2", "0");
        assertThat(lag("owner")).containsExactly("a", "a");
        assertThat(lag().get("ageMs").asLong()).isBetween(1L, System.currentTimeMillis() - beforeMs);
    }

    @Test
    void aSubscriptionStartsWhereItsOperatorSaidEvenAfterOneQueueIsReset() throws IOException {
        send(0, "old");
        send(1, "old");
        http().post("groups", "{'name': 'billing'}").expect(201);
        http().call("PUT", SUBSCRIPTION, "{'start': 'latest'}").expect(200);
        send(1, "new");
        assertThat(lag("lag")).containsExactly("0", "1");

        http().post(RESET, "{'queue': 0, 'offset': 0}").expect(200);

        RawMember member = join(RawMember.request("billing", "a", topicId, "*", StartAt.LATEST));
        eventually(() -> assertThat(member.delivered).containsExactlyInAnyOrder("0:0", "1:1"));
    }

    @Test
    void aResetIsPreviewedAndThenGrantedToTheRunningMemberUnderANewToken() throws IOException {
        send(0, "x");
        Instant between = Instant.now().plusMillis(1);
        eventually(() -> assertThat(Instant.now()).isAfter(between));
        send(0, "y", "z");
        RawMember member = joinAlone("a");
        QueueGrant old = member.held.get(0);
        member.commit(old, 3);

        JsonNode preview = http().post(RESET, "{'to': '" + between + "', 'preview': true}")
                .expect(200)
                .json();
        assertThat(preview.get("repeated").asInt()).isEqualTo(2);
        assertThat(lag("offset")).containsExactly("3", "0");

        CompletableFuture<Http.Answer> reset = http().callAsync("POST", RESET, "{'to': '" + between + "'}");
        eventually(() -> assertThat(member.delivered).containsExactly("0:0", "0:1", "0:2", "0:1", "0:2"));
        reset.join().expect(200);
        assertThat(member.commit(old, 3).code()).isEqualTo(ErrorCode.NOT_OWNER);
        assertThat(lag("offset")).containsExactly("1", "0");
        assertThat(http().get("audit").json().findValuesAsText("action")).contains("reset-offsets");
    }

    @Test
    void theSluiceClientFollowsAResetInEitherDirection() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        try (SluiceClient client = SluiceClient.create(node.namesrvAddress())) {
            client.consumer("billing").subscribe("orders").handleBlocking(delivery -> seen.add(delivery.bodyText()));
            eventually(() -> assertThat(http().get(GROUP + "/lag").json().findValues("owner"))
                    .hasSize(2));
            send(0, "x");
            eventually(() -> assertThat(seen).containsExactly("x"));

            http().post(RESET, "{'to': 'earliest'}").expect(200);
            eventually(() -> assertThat(seen).containsExactly("x", "x"));

            patch(SUBSCRIPTION, "{'paused': true}");
            send(0, "skipped");
            http().post(RESET, "{'to': 'latest'}").expect(200);
            patch(SUBSCRIPTION, "{'paused': false}");
            send(0, "y");
            eventually(() -> assertThat(seen).containsExactly("x", "x", "y"));
        }
    }

    @Test
    void aResetOutsideTheQueueIsRefusedWithItsRange() throws IOException {
        send(0, "x");
        joinAlone("a");

        assertThat(http().post(RESET, "{'queue': 0, 'offset': 2}").expect(400).text("/detail"))
                .contains("from 0 to 1");
        assertThat(http().post(RESET, "{'offset': 0}").expect(400).text("/field"))
                .isEqualTo("queue");
        assertThat(http().post(RESET, "{'to': 'noon'}").expect(400).text("/field"))
                .isEqualTo("to");
        http().post(RESET, "{'queue': 2, 'to': 'latest'}").expectProblem(400, "NO_SUCH_QUEUE");
    }

    @Test
    void aStockConsumerIsSentToTheNewOffsetEvenAfterARestartAndItsOldCommitsAreRefused() throws IOException {
        send(0, "x", "y", "z");
        assertThat(commit(connect().client, 1).code()).isZero();
        http().post(RESET, "{'to': 'latest'}").expect(200);
        leaveAll();
        node.restart();
        RawClient stock = connect().client;

        assertThat(commit(stock, 2).remark()).contains("reset");
        Frame moved = stock.call(pull(stock, 2, 0));
        assertThat(List.of(moved.code(), moved.fields().find("nextBeginOffset")))
                .containsExactly(21, "3");
        assertThat(stock.call(pull(stock, 3, 0)).code()).isEqualTo(19);
        assertThat(commit(stock, 2).remark()).contains("reset");
        assertThat(lag("offset")).containsExactly("3", "0");

        stock.write(pull(stock, 3, 60_000));
        http().post(RESET, "{'to': 'earliest'}").expect(200);
        assertThat(stock.read().fields().find("nextBeginOffset"))
                .as("the waiting pull")
                .isEqualTo("0");
        assertThat(stock.call(pull(stock, 0, 0)).code()).isZero();
        assertThat(commit(stock, 2).code()).isZero();
    }

    @Test
    void anOffsetThatRetentionOvertookMovesToTheFirstMessageAndIsCountedOnce() throws IOException {
        send(0, "x", "y", "z");
        send(1, "x", "y");
        RawMember member = joinAlone("a");
        member.commit(member.held.get(0), 1);
        leave(member);
        patch("topics/orders", "{'retentionMs': 1000}");
        eventually(() -> assertThat(lag("offset")).containsExactly("3", "2"));
        assertThat(lag("skipped")).startsWith("2");

        leave(joinAlone("b"));
        member = joinAlone("c");
        assertThat(member.held.get(0).offset()).isEqualTo(3);
        member.commit(member.held.get(0), 3);
        leaveAll();
        node.restart();

        assertThat(lag("skipped")).startsWith("2");
    }

    @Test
    void aDeletedSubscriptionEndsItsMembersAndStartsAfresh() throws IOException {
        send(0, "x", "y");
        RawMember member = joinAlone("a");
        member.commit(member.held.get(0), 2);
        http().call("DELETE", "topics/orders", "").expectProblem(409, "IN_USE");

        http().call("DELETE", SUBSCRIPTION, "").expect(204);

        eventually(() -> assertThat(member.ended).extracting(Ended::code).isEqualTo(ErrorCode.NO_SUCH_SUBSCRIPTION));
        leaveAll();
        node.restart();
        assertThat(http().get(GROUP).json().get("subscriptions")).isEmpty();
        assertThat(joinAlone("a").held.get(0).offset()).isZero();
    }

    @Test
    void aDeletedGroupEndsItsMembersAndTakesItsOwnTopicsAlong() throws IOException {
        send(0, "x");
        RawMember member = joinAlone("a");
        member.client.call(Call.FAIL, new Fail(1, 0, member.held.get(0).token(), 0, 1, Consumption.GIVE_UP, "no"));
        assertThat(heldMessages()).isEqualTo("1");

        http().call("DELETE", GROUP, "").expect(204);

        eventually(() -> assertThat(member.ended).extracting(Ended::code).isEqualTo(ErrorCode.NO_SUCH_GROUP));
        eventually(() -> assertThat(heldMessages()).isEqualTo("0"));
        http().get("topics/%25DLQ%25billing/route").expect(404);
        http().call("DELETE", "topics/orders", "").expect(204);
    }

    private String heldMessages() {
        return http().get("/metrics")
                .response()
                .body()
                .lines()
                .filter(line -> line.startsWith("sluice_dead_letters"))
                .findFirst()
                .orElseThrow()
                .replaceAll(".* |\\.0$", "");
    }

    private static Frame commit(RawClient stock, long offset) throws IOException {
        return stock.call(15, "consumerGroup=billing", "topic=orders", "queueId=0", "commitOffset=" + offset);
    }

    private static Frame pull(RawClient stock, long offset, int waitMs) {
        return stock.request(
                11,
                new byte[0],
                "consumerGroup=billing",
                "topic=orders",
                "queueId=0",
                "queueOffset=" + offset,
                "maxMsgNums=32",
                "sysFlag=2",
                "suspendTimeoutMillis=" + waitMs);
    }
}
