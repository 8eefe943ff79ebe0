package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.SluiceClient;
import io.sluice.model.StartAt;
import io.sluice.testing.RawMember;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose start counts, the operator's or the member's, and that the lag agrees with it. */
class StartsTest extends OnOneNode {
    @BeforeEach
    void sendOldMessages() throws IOException {
        send(0, "old");
        send(1, "old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster", "shared", "broadcast"})
    void anOperatorsStartDecidesOverTheDefaultOfAnHttpConsumer(String mode) throws IOException {
        subscribeAtLatest(mode);
        node.restart();
        send(0, "new");
        assertThat(lag("lag")).containsExactly("1", "0");

        assertThat(receive("{'limit': 10, 'waitMs': 10000}")).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster", "broadcast"})
    void anOperatorsStartDecidesForAMemberThatAsksForTheDefault(String mode) throws IOException {
        subscribeAtLatest(mode);
        send(0, "new");

        RawMember member = joinAt(StartAt.DEFAULT);

        eventually(() -> assertThat(member.delivered).containsExactly("0:1"));
        assertThat(lag("lag")).containsExactly("1", "0");
    }

    @Test
    void anOperatorsStartDecidesOverTheDefaultOfTheSluiceClient() throws IOException {
        subscribeAtLatest("cluster");
        send(0, "new");

        try (SluiceClient client = SluiceClient.create(node.namesrvAddress());
                BlockingReceiver receiver =
                        client.consumer("billing").subscribe("orders").openReceiver()) {
            assertThat(receiver.receive(Duration.ofSeconds(30)).orElseThrow().offset())
                    .isEqualTo(1);
        }
    }

    @Test
    void aMemberThatAsksForAnEarlierStartGetsItAndTheLagShowsIt() throws IOException {
        subscribeAtLatest("cluster");

        RawMember member = joinAt(StartAt.EARLIEST);

        eventually(() -> assertThat(member.delivered).containsExactlyInAnyOrder("0:0", "1:0"));
        assertThat(lag("lag")).containsExactly("1", "1");
    }

    @Test
    void withoutAnOperatorsStartTheDefaultIsTheEarliest() throws IOException {
        RawMember member = joinAt(StartAt.DEFAULT);

        eventually(() -> assertThat(member.delivered).containsExactlyInAnyOrder("0:0", "1:0"));
        assertThat(http().get(SUBSCRIPTION).text("/start")).isEqualTo("earliest");
    }

    @Test
    void oneBroadcastMembersStartDoesNotDecideForAnother() {
        http().post("groups", "{'name': 'billing', 'mode': 'broadcast'}").expect(201);
        assertThat(receive("{'member': 'first', 'from': 'latest'}")).isEmpty();

        assertThat(receive("{'member': 'second', 'waitMs': 10000}")).containsExactly("old");
    }

    private void subscribeAtLatest(String mode) {
        http().post("groups", "{'name': 'billing', 'mode': '" + mode + "'}").expect(201);
        http().call("PUT", SUBSCRIPTION, "{'start': 'latest'}").expect(200);
        long answeredMs = System.currentTimeMillis();
        // "Latest" begins with the next millisecond.
        eventually(() -> assertThat(System.currentTimeMillis()).isGreaterThan(answeredMs + 1));
    }

    private RawMember joinAt(StartAt start) throws IOException {
        return join(RawMember.request("billing", "a", topicId, "*", start));
    }

    /** The tags of what is received. */
    private List<String> receive(String json) {
        return http().post(SUBSCRIPTION + "/receive", json).expect(200).json().findValuesAsText("tag");
    }
}
