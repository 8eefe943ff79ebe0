package io.sluice.broker.group;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.StartAt;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.RawMember;
import io.sluice.wire.Consumption;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members whose filters or topics differ, change, or are away for a while. */
class DisagreeingMembersTest extends OnOneNode {
    private static final String RETRIES = "%RETRY%billing";
    private static final int NOTHING_NEW = 19;

    @Test
    void aPullThatWaitedWithTheOldTagsPassesOverNothing() throws IOException {
        RawConsumer consumer = stock("one").join(100, "orders=a");
        consumer.client.write(
                consumer.pullRequest("orders", 0, 0, "sysFlag=2", "suspendTimeoutMillis=20000", "subVersion=100"));
        consumer.join(200, "orders=a || b");

        send(0, "b");

        assertThat(consumer.awaitPull()).extracting("code", "next").containsExactly(NOTHING_NEW, 0L);
        assertThat(consumer.pull("orders", 0, 0, "subVersion=100"))
                .extracting("code", "next")
                .containsExactly(NOTHING_NEW, 0L);
        assertThat(consumer.pull("orders", 0, 0, "subVersion=200").bodies()).containsExactly("b");
    }

    @Test
    void aTagIsKeptForAMemberThatRestartsEvenIfTheBrokerDoesToo() throws IOException {
        subscribe();
        RawConsumer first = stock("one").join(1, "orders=a");
        stock("two").join(1, "orders=b").leave();
        send(0, "a", "b", "a");
        assertThat(first.pull("orders", 0, 0, "subVersion=1").bodies()).containsExactly("a", "a");
        assertThat(first.commit("orders", 0, 3)).isZero();

        node.restart();
        RawConsumer back = stock("one").join(1, "orders=a");

        assertThat(back.offset("orders", 0)).as("it repeats nothing").isEqualTo(3);
        assertThat(back.commit("orders", 0, 3)).isZero();
        RawConsumer second = stock("two").join(1, "orders=b");
        assertThat(second.offset("orders", 0)).isZero();
        assertThat(second.pull("orders", 0, 0, "subVersion=1").bodies()).containsExactly("b");
        assertThat(second.commit("orders", 0, 3)).isZero();
        assertThat(lag("offset")).startsWith("3");
    }

    @Test
    void aMemberThatWidensItsTagsGoesBackForWhatItNowReadsForAnother() throws IOException {
        subscribe();
        stock("one").join(1, "orders=a");
        RawConsumer widening = stock("two").join(1, "orders=c");
        send(0, "a", "c");
        assertThat(widening.pull("orders", 0, 0, "subVersion=1").bodies()).containsExactly("c");

        widening.join(2, "orders=a || c");

        assertThat(widening.commit("orders", 0, 2)).isNotZero();
        assertThat(widening.pull("orders", 0, 2, "subVersion=2"))
                .extracting("code", "next")
                .containsExactly(21, 0L);
        assertThat(widening.pull("orders", 0, 0, "subVersion=2").bodies()).containsExactly("a", "c");
        assertThat(widening.commit("orders", 0, 2)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a || c", "a"})
    void soDoesOneThatComesBackWithOtherTagsAndTheOffsetThatItHad(String tags) throws IOException {
        subscribe();
        RawConsumer other = stock("one").join(1, "orders=a");
        RawConsumer before = stock("two").join(1, "orders=c");
        send(0, "a", "c");
        assertThat(before.pull("orders", 0, 0, "subVersion=1").bodies()).containsExactly("c");
        before.close();

        RawConsumer after = stock("two").join(2, "orders=" + tags);
        after.commit("orders", 0, 2);

        assertThat(other.offset("orders", 0))
                .as("nobody has had the first message")
                .isZero();
        assertThat(after.pull("orders", 0, 2, "subVersion=2"))
                .extracting("code", "next")
                .containsExactly(21, 0L);
        assertThat(after.pull("orders", 0, 0, "subVersion=2").bodies()).contains("a");
        assertThat(after.commit("orders", 0, 2)).isZero();
    }

    @Test
    void aNewMemberThatIsLeftToChooseItsStartIsNotSentBack() throws IOException {
        send(0, "b", "b");
        stock("one").join(1, "orders=a");
        RawConsumer choosing =
                stock("two").heartbeat("'CONSUME_ACTIVELY'", "'CLUSTERING'", "'CONSUME_FROM_TIMESTAMP'", 1, "orders=b");

        assertThat(choosing.offset("orders", 0)).isNull();
        assertThat(choosing.pull("orders", 0, 1, "subVersion=1").bodies()).containsExactly("b");
    }

    @Test
    void aSluiceMemberTakesTheTagOfOneThatIsAway() throws IOException {
        RawMember staying = join(RawMember.request("billing", "one", topicId, "a", StartAt.EARLIEST));
        leave(join(RawMember.request("billing", "two", topicId, "b", StartAt.EARLIEST)));
        eventually(() -> assertThat(standings()).hasSize(1));
        eventually(() -> assertThat(staying.queues()).hasSize(2));

        send(0, "c", "b");

        eventually(() -> assertThat(staying.delivered).containsExactly("0:1"));
    }

    @Test
    void whatOnlyAMemberThatNeverReturnsWantedIsCountedAndRaisesAnAlert() throws IOException {
        node.restart("filterGrace=300ms");
        subscribe();
        RawConsumer staying = stock("one").join(1, "orders=a");
        RawConsumer leaving = stock("two").join(1, "orders=b");
        send(0, "b", "a", "b", "c", "b");
        leaving.pull("orders", 0, 0, "subVersion=1");
        staying.pull("orders", 0, 0, "subVersion=1");
        assertThat(leaving.commit("orders", 0, 1)).isZero();
        assertThat(staying.commit("orders", 0, 5)).isZero();

        leaving.leave();

        soon().until(() ->
                staying.commit("orders", 0, 5) == 0 && lag("offset").get(0).equals("5"));
        assertThat(skipped()).isEqualTo(2);
        assertThat(alerts()).contains("messages-skipped");
    }

    @Test
    void aGroupThatComesBackWithAnotherFilterWaitsForNobody() throws IOException {
        subscribe();
        stock("one").join(1, "orders=a").leave();
        RawConsumer changed = stock("one").join(1, "orders=b");
        send(0, "a", "b");

        assertThat(changed.commit("orders", 0, 2)).isZero();

        assertThat(lag("offset")).startsWith("2");
    }

    @Test
    void eachRetryGoesToAMemberThatReadsItsTopicAndItsTag() throws IOException {
        node.restart("messageDelayLevel=1ms");
        http().post("topics", "{'name': 'refunds', 'queues': 1}").expect(201);
        RawConsumer first = stock("one").join(1, "orders=a");
        RawConsumer second = stock("two").join(1, "orders=b");
        RawConsumer third = stock("three").join(1, "refunds=*");
        send(0, "a", "b");
        third.client.sendTagged("refunds", 0, "r");
        first.sendBack(first.pull("orders", 0, 0, "subVersion=1").messages().get(0));
        second.sendBack(second.pull("orders", 0, 0, "subVersion=1").messages().get(0));
        third.sendBack(third.pull("refunds", 0, 0).messages().get(0));
        soon().until(() -> first.client.maxOffset(RETRIES, 0) == 3);

        assertThat(first.pull(RETRIES, 0, 0).bodies()).containsExactly("a");
        assertThat(first.commit(RETRIES, 0, 1)).isZero();
        assertThat(second.pull(RETRIES, 0, second.offset(RETRIES, 0)).bodies()).containsExactly("b");
        assertThat(second.commit(RETRIES, 0, 1)).isZero();
        assertThat(third.pull(RETRIES, 0, third.offset(RETRIES, 0)).bodies()).containsExactly("r");
    }

    @ParameterizedTest(name = "beside it: {0}")
    @ValueSource(booleans = {false, true})
    void aRetryWaitsForAMemberThatReadsItsTopic(boolean ranBesideIt) throws IOException {
        node.restart("messageDelayLevel=1ms", "filterGrace=0");
        http().post("topics", "{'name': 'refunds', 'queues': 1}").expect(201);
        RawConsumer failing = stock("one").join(1, "orders=*");
        RawConsumer other = stock("two");
        send(0, "a");
        failing.sendBack(failing.pull("orders", 0, 0).messages().get(0));
        soon().until(() -> other.client.maxOffset(RETRIES, 0) == 1);
        if (!ranBesideIt) {
            failing.leave();
        }
        assertThat(other.join(1, "refunds=*").pull(RETRIES, 0, 0))
                .extracting("messages", "next")
                .containsExactly(List.of(), 0L);
        assertThat(other.commit(RETRIES, 0, 1)).isZero();
        failing.close();

        RawMember reader = join(request("three"));

        eventually(() -> assertThat(reader.delivered).contains(Consumption.RETRY_QUEUE + ":0"));
    }

    private void subscribe() {
        http().post("groups", "{'name': 'billing'}").expect(201);
        http().call("PUT", SUBSCRIPTION, "{'start': 'earliest'}");
    }
}
