package io.sluice.broker.group;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Messages that a group never gets are counted exactly, whether or not it is running. */
class SkipsTest extends OnOneNode {
    @Test
    void aGroupThatHasNeverRunMissesWhatExpiresAfterItsStart() throws IOException {
        send(0, "before", "before");
        send(1, "before");
        http().post("groups", "{'name': 'billing'}").expect(201);
        http().call("PUT", SUBSCRIPTION, "{'start': 'latest'}");
        soon().until(() -> node.broker().store().jumps().all().size() == 2);
        send(0, "a", "b", "c");
        assertThat(alerts()).doesNotContain("messages-skipped");

        expireAll();

        assertThat(skipped()).isEqualTo(3);
        assertThat(alerts()).contains("messages-skipped");
    }

    @Test
    void aConsumerThatHasCommittedNothingYetIsCountedOnceAndThroughARestart() throws IOException {
        RawConsumer consumer = stock("one")
                .heartbeat("'CONSUME_PASSIVELY'", "'CLUSTERING'", "'CONSUME_FROM_FIRST_OFFSET'", 1, "orders=*");
        assertThat(consumer.offset("orders", 0)).isNull();
        send(0, "a", "b", "c", "d");
        assertThat(consumer.pull("orders", 0, 0, "maxMsgNums=1").next()).isEqualTo(1);
        expireAll();

        assertThat(consumer.pull("orders", 0, 1).next()).isEqualTo(4);
        assertThat(consumer.pull("orders", 0, 1).next()).isEqualTo(4);
        assertThat(consumer.commit("orders", 0, 4)).isZero();
        node.restart();

        assertThat(skipped()).isEqualTo(3);
        assertThat(alerts()).contains("messages-skipped");
    }

    @Test
    void whatExpiredBeforeAGroupCameIsNotItsLoss() throws IOException {
        send(0, "a", "b");
        expireAll();

        joinAlone("one");

        assertThat(skipped()).isZero();
        assertThat(alerts()).doesNotContain("messages-skipped");
    }

    @Test
    void aFailedMessageThatExpiresBeforeItIsHandedBackIsCounted() throws IOException {
        RawMember member = joinAlone("one");
        send(0, "a");
        eventually(() -> assertThat(member.delivered).hasSize(1));
        expireAll();
        QueueGrant grant = member.held.get(0);

        member.client.call(Call.FAIL, new Fail(1, 0, grant.token(), 0, 1, 0, "no"));
        assertThat(member.commit(grant, 1)).isNull();

        assertThat(skipped()).isEqualTo(1);
    }

    private void expireAll() throws IOException {
        patch("topics/orders", "{'retentionMs': 1000}");
        RawConsumer tool = stock("tool");
        eventually(() -> assertThat(
                        tool.call(31, "topic=orders", "queueId=0").fields().find("offset"))
                .isEqualTo(Long.toString(tool.client.maxOffset("orders", 0))));
    }
}
