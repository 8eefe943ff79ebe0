package io.sluice.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.StartAt;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.Body;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker's side of a Sluice subscription, against members that misbehave in ways that the client does not. */
class HandoverTest {
    private TestNode node;
    private RawClient first;
    private RawClient second;
    private long topicId;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        node = TestNode.start(directory);
        first = new RawClient(node.brokerPort());
        second = new RawClient(node.brokerPort());
        Frame created = first.call(Call.CREATE_TOPIC, new CreateTopicRequest("orders", 2, false, "test"));
        topicId = Call.read(created, RouteAnswer::read).route().id();
        for (int i = 0; i < 6; i++) {
            first.send("orders", i % 2, "m" + i);
        }
    }

    @AfterEach
    void stop() throws IOException {
        first.close();
        second.close();
        node.close();
    }

    @Test
    void aQueuePassesByRevokeCommitGrantAndItsOldTokenIsFenced() throws IOException {
        Revoke revoke = joinBoth();

        assertThat(commit(revoke, 2, true).code()).isZero();

        QueueGrant grant = Call.read(next(second, Call.GRANT), QueueGrant.class);
        assertThat(List.of(grant.queue(), grant.offset())).isEqualTo(List.of(revoke.queue(), 2L));
        assertThat(Call.failureIn(commit(revoke, 3, false)).code()).isEqualTo(ErrorCode.NOT_OWNER);
        assertThat(first.call(14, "consumerGroup=billing", "topic=orders", "queueId=" + revoke.queue())
                        .fields()
                        .find("offset"))
                .isEqualTo("2");
    }

    @Test
    void aMemberThatNeverReleasesLosesTheQueueAllTheSame() throws IOException {
        Revoke revoke = joinBoth();

        Awaitility.await().pollInSameThread().atMost(Duration.ofSeconds(30)).until(() -> {
            second.call(Call.PING, Body.EMPTY);
            return commit(revoke, 1, false).code() == ErrorCode.NOT_OWNER.number();
        });

        assertThat(Call.read(next(second, Call.GRANT), QueueGrant.class).offset())
                .isEqualTo(1);
    }

    @Test
    void aSilentMemberIsDisconnected() throws IOException {
        subscribe(first, "first");

        assertThat(first.isClosedByPeer()).isTrue();

        subscribe(second, "second");
        assertThat(List.of(Call.of(second.read()), Call.of(second.read()), Call.of(second.read())))
                .containsExactly(Call.CONFIG, Call.GRANT, Call.GRANT);
    }

    @Test
    void nothingIsDeliveredBeyondTheCredit() throws IOException {
        subscribe(first, "first");

        int creditBytes = 1;
        for (int turn = 0; turn < 6; turn++) {
            first.call(Call.CREDIT, new Credit(1, creditBytes));
            Deliver deliver = Call.read(next(first, Call.DELIVER), Deliver::read);
            creditBytes = deliver.costBytes();

            assertThat(deliver.items()).hasSize(1);
            assertThat(deliver.nextOffset()).as("the queues take turns").isEqualTo(1 + turn / 2);
            first.call(Call.PING, Body.EMPTY);
            assertThat(first.hasPushes()).isFalse();
        }
    }

    private Revoke joinBoth() throws IOException {
        subscribe(first, "first");
        subscribe(second, "second");
        return Call.read(next(first, Call.REVOKE), Revoke.class);
    }

    private void subscribe(RawClient client, String member) throws IOException {
        Subscribe subscribe = new Subscribe(
                1, "billing", member, member, false, false, topicId, Filter.ALL, StartAt.EARLIEST, 0, 0, 0);
        assertThat(client.call(Call.SUBSCRIBE, subscribe).code()).isZero();
    }

    private Frame commit(Revoke held, long offset, boolean release) throws IOException {
        QueueCommit position = new QueueCommit(held.queue(), held.token(), offset, release);
        return first.call(Call.COMMIT, new Commit(1, List.of(position)));
    }

    private static Frame next(RawClient client, Call wanted) throws IOException {
        Frame frame = client.read();
        while (Call.of(frame) != wanted) {
            frame = client.read();
        }
        return frame;
    }
}
