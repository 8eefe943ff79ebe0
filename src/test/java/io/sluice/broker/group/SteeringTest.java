package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.testing.Http;
import io.sluice.testing.RawMember;
import io.sluice.wire.Consumption;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What operators' settings and orders do to running Sluice members. */
class SteeringTest extends OnOneNode {
    @Test
    void theOperatorsTagsAndPullBatchReplaceTheApplicationsUntilTheyAreCleared() throws IOException {
        RawMember member = join(RawMember.request("billing", "a", topicId, "new", StartAt.EARLIEST));
        patch(SUBSCRIPTION, "{'tags': 'paid', 'pullBatch': 1, 'paused': true}");
        eventually(() -> assertThat(member.steer.settings().tags()).isEqualTo("paid"));
        send(0, "paid", "new", "paid");

        patch(SUBSCRIPTION, "{'clear': ['paused']}");
        eventually(() -> assertThat(member.delivered).containsExactly("0:0", "0:2"));
        assertThat(member.batchesPerPush).containsExactly(1, 0, 1);

        patch(SUBSCRIPTION, "{'clear': ['tags']}");
        eventually(() -> assertThat(member.steer.settings().tags()).isNull());
        send(0, "paid", "new");
        eventually(() -> assertThat(member.delivered).containsExactly("0:0", "0:2", "0:4"));
    }

    @Test
    void aPausedQueueWaitsWhileTheOthersGoOn() throws IOException {
        RawMember member = joinAlone("a");
        long version = http().post(SUBSCRIPTION + "/pause", "{'queue': 0}")
                .expect(200)
                .json()
                .get("version")
                .asLong();
        eventually(() -> assertThat(member.steer.version()).isEqualTo(version));
        send(0, "x");
        send(1, "x");
        eventually(() -> assertThat(member.delivered).containsExactly("1:0"));
        assertThat(lag("paused")).containsExactly("true", "false");

        http().post(SUBSCRIPTION + "/resume", "{'queue': 0}").expect(200);
        eventually(() -> assertThat(member.delivered).containsExactly("1:0", "0:0"));
    }

    @Test
    void aDelayHoldsMessagesUntilTheyAreOldEnoughOrItIsShortened() throws IOException {
        RawMember member = joinAlone("a");
        patch(SUBSCRIPTION, "{'delayMs': 3600000}");
        eventually(() -> assertThat(member.steer.settings().delayMs()).isEqualTo(3_600_000));
        long sentAtMs = System.currentTimeMillis();
        send(0, "x");

        patch(SUBSCRIPTION, "{'delayMs': 700}");
        eventually(() -> assertThat(member.delivered).containsExactly("0:0"));
        assertThat(System.currentTimeMillis() - sentAtMs).isGreaterThanOrEqualTo(700);
    }

    @Test
    void aFailedMessageComesBackInTheRetryQueueWhateverTheFilterAndDelay() throws IOException {
        send(0, "x", "x");
        RawMember member = joinAlone("a");
        eventually(() -> assertThat(member.delivered).hasSize(2));
        patch(SUBSCRIPTION, "{'tags': 'other', 'delayMs': 3600000}");
        long token = member.held.get(0).token();

        assertThat(fail(member, token + 100, 0, 0).code()).isEqualTo(ErrorCode.NOT_OWNER);
        assertThat(fail(member, token, 0, 3_600_000)).isNull();
        assertThat(fail(member, token, 1, 1)).isNull();

        eventually(() -> assertThat(member.delivered).endsWith(Consumption.RETRY_QUEUE + ":0"));
        assertThat(lag().get("retries"))
                .isEqualTo(Http.parse("[{\"topic\":\"orders\",\"broker\":\"broker-a\",\"waiting\":1,\"due\":1}]"));
        assertThat(member.commit(member.held.get(Consumption.RETRY_QUEUE), 1)).isNull();
        assertThat(lag().at("/retries/0/due").asInt(-1)).isZero();
    }

    @Test
    void addressListsMatchBitsAndTakeQueuesAwayAtOnce() throws IOException {
        RawMember member = joinAlone("a");
        patch(GROUP, "{'deny': ['127.0.0.12', '::/0'], 'allow': ['127.0.0.0/30']}");
        assertThat(standings()).containsExactly("active");

        patch(GROUP, "{'deny': ['127.0.0.1']}");
        eventually(() -> assertThat(member.held).isEmpty());
        assertThat(standings()).containsExactly("denied");
        assertThat(connect().subscribe(request("b"))).hasMessageContaining("does not admit this address");

        patch(GROUP, "{'deny': []}");
        eventually(() -> assertThat(member.queues()).hasSize(2));
    }

    @Test
    void membersBeyondTheCapStandByUntilOneLeaves() throws IOException {
        RawMember first = joinAlone("a");
        RawMember second = join("b");
        eventually(() -> assertThat(second.queues()).hasSize(1));

        patch(GROUP, "{'maxMembers': 1}");
        eventually(() -> assertThat(first.held).hasSize(3));
        assertThat(standings()).containsExactly("active", "standby");

        leave(first);
        eventually(() -> assertThat(second.held).hasSize(3));
    }

    @Test
    void anEvictedMemberIsBackWhenItsTimeIsUpAndEachRebalanceHasItsCause() throws IOException {
        RawMember first = joinAlone("a");
        RawMember second = join("b");
        http().post(GROUP + "/evict", "{'member': 'a'}").expect(200);
        eventually(() -> assertThat(second.queues()).hasSize(2));
        assertThat(connect().subscribe(request("a"))).hasMessageContaining("evicted");

        http().post(GROUP + "/evict", "{'member': 'a', 'forMs': 300000}").expect(200);
        advanceClock(Duration.ofMinutes(6));
        eventually(() -> assertThat(first.queues()).hasSize(1));

        assertThat(http().get(GROUP + "/rebalances").json().findValuesAsText("cause"))
                .startsWith("an eviction ended")
                .endsWith("Evicted 'a' from the group 'billing' for 1m.", "'b' joined", "'a' joined");
    }

    @Test
    void aForcedRebalanceGrantsEveryQueueAnewUnderAHigherVersion() throws IOException {
        RawMember member = joinAlone("a");
        QueueGrant old = member.held.get(0);
        long version = http().get(GROUP + "/members")
                .json()
                .at("/assignments/broker-a")
                .asLong();

        http().post(GROUP + "/rebalance", "{}").expect(200);

        eventually(() -> assertThat(member.held.values()).hasSize(3).doesNotContain(old));
        assertThat(member.commit(old, 0).code()).isEqualTo(ErrorCode.NOT_OWNER);
        assertThat(http().get(GROUP + "/members")
                        .json()
                        .at("/assignments/broker-a")
                        .asLong())
                .isGreaterThan(version);
    }

    @Test
    void proxyModeTakesTheQueuesFromClients() throws IOException {
        RawMember member = joinAlone("a");
        patch(GROUP, "{'mode': 'proxy', 'proxyUrl': 'http://" + http().node() + "/hook'}");

        eventually(() -> assertThat(member.held).isEmpty());
        assertThat(connect().subscribe(request("b"))).hasMessageContaining("proxy mode");
    }

    @Test
    void twoMembersWithOneIdBothReadAndRaiseAnAlert() throws IOException {
        RawMember first = joinAlone("a");
        RawMember twin = join("a");

        eventually(() ->
                assertThat(List.of(first.queues(), twin.queues())).containsExactlyInAnyOrder(Set.of(0), Set.of(1)));
        assertThat(alerts()).containsExactly("duplicate-member");
        leave(twin);
        eventually(() -> assertThat(alerts()).isEmpty());
    }

    @Test
    void membersWithDifferentTagsLoseNothingAndRaiseAnAlert() throws IOException {
        RawMember paid = join(RawMember.request("billing", "a", topicId, "paid", StartAt.EARLIEST));
        RawMember sent = join(RawMember.request("billing", "b", topicId, "sent", StartAt.EARLIEST));
        eventually(() -> assertThat(sent.queues()).hasSize(1));
        send(0, "paid", "other", "sent");
        send(1, "paid", "other", "sent");

        eventually(() -> assertThat(Stream.concat(paid.delivered.stream(), sent.delivered.stream()))
                .containsExactlyInAnyOrder("0:0", "0:2", "1:0", "1:2"));
        assertThat(paid.steer.settings().tags()).isEqualTo("paid || sent");
        assertThat(alerts()).containsExactly("subscriptions-differ");
    }

    @Test
    void membersThatEachReadATopicOfTheirOwnRaiseNoAlert() throws IOException {
        long refunds = http().post("topics", "{'name': 'refunds', 'queues': 1}")
                .json()
                .get("id")
                .asLong();
        joinAlone("a");
        RawMember other = join(RawMember.request("billing", "b", refunds, "*", StartAt.EARLIEST));
        eventually(() -> assertThat(other.queues()).hasSize(1));

        assertThat(alerts()).isEmpty();
    }

    @Test
    void theAuditLogTellsAPauseFromItsEnd() throws IOException {
        joinAlone("a");
        patch(SUBSCRIPTION, "{'paused': true}");
        patch(SUBSCRIPTION, "{'clear': ['paused']}");
        patch(GROUP, "{'paused': true}");
        patch(GROUP, "{'paused': false}");

        assertThat(http().get("audit?limit=4").json().findValuesAsText("summary"))
                .map(summary -> summary.replaceAll(".*: ", ""))
                .containsExactly("paused (off).", "paused (on).", "paused (cleared).", "paused (on).");
    }

    @Test
    void aDeadLetterTopicIsSaidToBelongToItsGroup() throws IOException {
        joinAlone("a");

        assertThat(http().get("topics/%25DLQ%25billing").expect(404).text("/detail"))
                .contains("part of its group");
        assertThat(http().get("topics/%25DLQ%25nobody").expect(404).text("/detail"))
                .contains("There is no topic");
    }

    private static SluiceException fail(RawMember member, long token, long offset, long retryAfterMs)
            throws IOException {
        return Call.failureIn(member.client.call(Call.FAIL, new Fail(1, 0, token, offset, 1, retryAfterMs, "no")));
    }
}
