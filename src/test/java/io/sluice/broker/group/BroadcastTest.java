package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Filter;
import io.sluice.model.StartAt;
import io.sluice.testing.RawMember;
import io.sluice.wire.Consumption;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.Subscribe;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BroadcastTest extends OnOneNode {
    @Test
    void everyMemberGetsEverythingAndGoesOnUnderItsNameAfterARestart() throws IOException {
        send(0, "before");
        RawMember left = broadcast("id-1", "left", StartAt.EARLIEST);
        RawMember right = broadcast("id-2", "right", StartAt.LATEST);
        send(0, "x", "y");
        eventually(() -> assertThat(List.of(left.delivered, right.delivered))
                .containsExactly(List.of("0:0", "0:1", "0:2"), List.of("0:1", "0:2")));
        assertThat(left.held).containsOnlyKeys(0, 1);
        assertThat(left.commit(left.held.get(0), 2)).isNull();
        assertThat(lag("member")).containsExactly("left", "left", "right", "right");
        assertThat(lag("lag")).containsExactly("1", "0", "2", "0");

        leaveAll();
        node.restart();

        assertThat(broadcast("id-3", "left", StartAt.LATEST).held.get(0).offset())
                .isEqualTo(2);
        assertThat(broadcast("id-4", "right", StartAt.LATEST).held.get(0).offset())
                .isEqualTo(1);
    }

    @Test
    void aNameExpiresOnlyWhileItIsUnused() throws IOException {
        broadcast("id-1", "idle", StartAt.LATEST);
        leave(broadcast("id-2", "gone", StartAt.LATEST));

        patch(GROUP, "{'broadcastExpiryMs': 1000}");

        eventually(() -> assertThat(lag("member")).containsExactly("idle", "idle"));
    }

    @Test
    void aMemberCanOnlyGiveUpOnAMessage() throws IOException {
        send(0, "x");
        RawMember member = broadcast("id", "name", StartAt.EARLIEST);
        long token = member.held.get(0).token();

        assertThat(Call.failureIn(member.client.call(Call.FAIL, new Fail(1, 0, token, 0, 1, 5, "no"))))
                .hasMessageContaining("no retry queue");
        assertThat(member.client
                        .call(Call.FAIL, new Fail(1, 0, token, 0, 1, Consumption.GIVE_UP, "no"))
                        .code())
                .isZero();
        assertThat(http().get(GROUP + "/dead-letters").json().get("items")).hasSize(1);
    }

    @Test
    void aChangeOfModeGoesOnFromWhereTheOtherModeWas() throws IOException {
        send(0, "x", "y", "z");
        RawMember first = broadcast("a", "a", StartAt.LATEST);
        RawMember second = broadcast("b", "b", StartAt.LATEST);

        patch(GROUP, "{'mode': 'cluster'}");
        eventually(() ->
                assertThat(List.of(first.queues(), second.queues())).containsExactlyInAnyOrder(Set.of(0), Set.of(1)));
        assertThat(first.steer.broadcast()).isFalse();
        assertThat(lag("offset")).containsExactly("3", "0");

        patch(GROUP, "{'mode': 'broadcast'}");
        eventually(() ->
                assertThat(List.of(first.held.keySet(), second.held.keySet())).containsOnly(Set.of(0, 1)));
        assertThat(List.of(first.delivered, second.delivered)).containsOnly(List.of());
    }

    @Test
    void oneMemberIsResetAlone() throws IOException {
        send(0, "x");
        broadcast("a", "a", StartAt.LATEST);
        broadcast("b", "b", StartAt.LATEST);
        leaveAll();

        http().post(SUBSCRIPTION + "/reset", "{'to': 'earliest', 'member': 'c'}")
                .expectProblem(400, "INVALID_REQUEST");
        http().post(SUBSCRIPTION + "/reset", "{'to': 'earliest', 'member': 'b'}")
                .expect(200);

        assertThat(lag("lag")).containsExactly("0", "0", "1", "0");
    }

    private RawMember broadcast(String id, String name, StartAt start) throws IOException {
        RawMember member =
                join(new Subscribe(1, "billing", id, name, true, false, topicId, Filter.ALL, start, 1 << 20, 0, 0));
        eventually(() -> assertThat(member.queues()).hasSize(2));
        return member;
    }
}
