package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Subscribe;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsumerTest extends ScriptedTest {
    private static final ConsumerOptions EAGER = ConsumerOptions.defaults().commitInterval(Duration.ofMillis(10));
    private static final ConsumerOptions LAZY = ConsumerOptions.defaults().commitInterval(Duration.ofHours(1));

    private final List<QueueCommit> commits = new CopyOnWriteArrayList<>();

    @BeforeEach
    void acceptCommits() {
        server.on(Call.COMMIT, request -> {
            commits.addAll(request.read(Commit.class).positions());
            request.answer(Body.EMPTY);
        });
    }

    @Test
    void aDeliveryHasAllThatWasStored() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        ScriptedFeed.accept(server, 41).deliver(40, "before the grant", "é");

        assertThat(items(subscriber, 1).get(0))
                .returns("AB", Delivery::id)
                .returns(ORDERS, Delivery::topic)
                .returns("a", Delivery::broker)
                .returns(41L, Delivery::offset)
                .returns("key", Delivery::key)
                .returns("é", Delivery::tag)
                .returns("é", Delivery::bodyText)
                .returns(Map.of("p", "v"), Delivery::properties)
                .returns(Instant.ofEpochMilli(1_000), Delivery::bornTime)
                .returns(Instant.ofEpochMilli(2_000), Delivery::storeTime)
                .returns(1, Delivery::attempt);
    }

    @Test
    void theLowestUnacknowledgedOffsetIsCommittedPastFilteredMessagesAndGaps() throws Exception {
        AssertSubscriber<Delivery> subscriber = client().consumer("billing", EAGER)
                .subscribe(ORDERS, "paid")
                .deliveries()
                .subscribe()
                .withSubscriber(AssertSubscriber.create(10));
        Batch batch = ScriptedFeed.batch("paid", "other", "paid", "paid", "other");
        ScriptedFeed.accept(server, 0).deliver(20, new StoredBatch(0, 1, batch));
        List<Delivery> paid = items(subscriber, 3);

        ack(paid.get(2));
        ack(paid.get(0));
        ack(paid.get(0));
        awaitCommit(2);
        ack(paid.get(1));
        awaitCommit(20);

        assertThat(commits).map(QueueCommit::offset).isSubsetOf(0L, 2L, 20L);
    }

    @Test
    void creditReturnsOnlyAsMessagesAreTaken() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER.creditBytes(1024), 1);
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        Deliver first = feed.deliver(0, "a".repeat(300), "b".repeat(300));
        feed.deliver(2, "c".repeat(300), "d".repeat(300));
        ack(items(subscriber, 1).get(0));
        awaitCommit(1);
        assertThat(server.waiting(Call.CREDIT)).isEmpty();

        subscriber.request(2);

        assertThat(feed.subscribe().creditBytes()).isEqualTo(1024);
        assertThat(server.next(Call.CREDIT).read(Credit.class).bytes()).isEqualTo(first.costBytes());
    }

    @Test
    void tooManyUnansweredDeliveriesStopTheFlowUntilOneIsAnswered() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER.maxUnacknowledged(2), 10);
        ScriptedFeed.accept(server, 0).deliver(0, "a", "b", "c", "d");

        ack(items(subscriber, 2).get(0));
        awaitCommit(1);

        assertThat(items(subscriber, 3)).hasSize(3);
    }

    @Test
    void aNackedMessageThatTheBrokerDoesNotTakeIsHandedBackAgainAndHoldsTheCommit() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        ScriptedFeed.accept(server, 0).deliver(0, "a", "b");
        List<Delivery> first = items(subscriber, 2);

        first.get(0).nack(new IllegalStateException("not now")).await().indefinitely();
        first.forEach(ConsumerTest::ack);
        server.next(Call.FAIL).refuse(ErrorCode.DISK_FULL, "No room.");
        ScriptedServer.Request again = server.next(Call.FAIL);

        assertThat(commits).allMatch(position -> position.offset() == 0);
        again.answer(Body.EMPTY);
        awaitCommit(2);
        assertThat(subscriber.getItems()).hasSize(2);
    }

    @Test
    void closingJustAfterANackCommitsPastTheMessageOnceTheBrokerHasIt() throws Exception {
        BlockingReceiver receiver =
                client().consumer("billing", LAZY).subscribe(ORDERS).openReceiver();
        ScriptedFeed.accept(server, 0).deliver(0, "a");
        receiver.receive(PATIENCE)
                .orElseThrow()
                .nack(new IllegalStateException("no"))
                .await()
                .indefinitely();

        CompletableFuture<Void> closed = CompletableFuture.runAsync(receiver::close);
        awaitCommit(0);
        server.next(Call.FAIL).answer(Body.EMPTY);

        awaitCommit(1);
        server.next(Call.UNSUBSCRIBE).answer(Body.EMPTY);
        closed.join();
    }

    @Test
    void underOrderRetriesComeAsTheyWereQueuedAndNotByTheirFirstOffsets() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER.order(SubscriptionSettings.Order.QUEUE), 10);
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        int id = feed.subscribe().subscription();
        BatchBuilder retries = new BatchBuilder();
        for (int firstOffset : List.of(9, 7, 5)) {
            Map<String, String> origin = Map.of(RetryProperties.ORIGIN, "a:0:" + firstOffset);
            retries.add(new Attributes("AB", 1_000, null, null, origin, 0, 1), new byte[0]);
        }
        StoredBatch item = new StoredBatch(0, ScriptedFeed.STORE_TIME_MS, retries.buildOnHeap(Compression.NONE));
        feed.request().push(Call.GRANT, new QueueGrant(id, Consumption.RETRY_QUEUE, 2, 0));
        feed.request().push(Call.DELIVER, new Deliver(id, Consumption.RETRY_QUEUE, 2, 3, List.of(item)));

        for (int count = 1; count <= 3; count++) {
            ack(items(subscriber, count).get(count - 1));
        }

        assertThat(subscriber.getItems()).extracting(Delivery::offset).containsExactly(9L, 7L, 5L);
    }

    @Test
    void anAckJustAfterCancellingIsCommittedBeforeLeaving() throws Exception {
        CompletableFuture<Delivery> first = client().consumer("billing", LAZY)
                .subscribe(ORDERS)
                .deliveries()
                .toUni()
                .subscribeAsCompletionStage();
        ScriptedFeed.accept(server, 0).deliver(0, "a", "b");

        ack(first.join());
        server.next(Call.UNSUBSCRIBE);

        assertThat(commits).containsExactly(new QueueCommit(0, 1, 1, false));
    }

    @Test
    void takingTheFirstFewCommitsExactlyThose() throws Exception {
        client().consumer("billing", LAZY)
                .subscribe(ORDERS)
                .deliveries()
                .call(Delivery::ack)
                .select()
                .first(2)
                .subscribe()
                .with(delivery -> {});
        ScriptedFeed.accept(server, 0).deliver(0, "a", "b", "c");

        server.next(Call.UNSUBSCRIBE);

        assertThat(commits).map(QueueCommit::offset).containsExactly(2L);
    }

    @Test
    void aRevokedQueueIsReleasedOnceItsEmittedMessagesAreAcknowledged() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(LAZY.creditBytes(1024), 1);
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.deliver(0, "emitted", "dropped");
        Delivery emitted = items(subscriber, 1).get(0);

        feed.revoke();
        feed.deliver(2, "under the old token".repeat(20));
        server.next(Call.CREDIT);
        subscriber.request(5);
        assertThat(commits).isEmpty();
        ack(emitted);
        await().until(() -> commits.equals(List.of(new QueueCommit(0, 1, 1, true))));

        feed.grant(5).deliver(5, "granted again");
        assertThat(items(subscriber, 2)).map(Delivery::bodyText).containsExactly("emitted", "granted again");
    }

    @Test
    void aRevokedQueueIsReleasedInTheEndEvenIfNobodyAcknowledges() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(LAZY, 10);
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.deliver(0, "ignored", "acknowledged");
        ack(items(subscriber, 2).get(1));

        feed.revoke();

        await().atMost(PATIENCE).until(() -> commits.equals(List.of(new QueueCommit(0, 1, 0, true))));
    }

    @Test
    void aLaterGrantReplacesTheOlderTokenAndMayReadAgain() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.deliver(0, "a");
        items(subscriber, 1);

        feed.grant(0).deliver(0, "a");
        ack(items(subscriber, 2).get(1));

        await().until(() -> commits.contains(new QueueCommit(0, 2, 1, false)));
    }

    @Test
    void afterAReconnectNothingIsEmittedTwiceAndEarlierDeliveriesCanStillBeAcknowledged() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 2);
        ScriptedFeed lost = ScriptedFeed.accept(server, 0);
        lost.deliver(0, "a", "b", "c");
        items(subscriber, 2);
        lost.request().disconnect();

        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.deliver(0, "a", "b", "c");
        subscriber.request(10);
        items(subscriber, 3).forEach(ConsumerTest::ack);
        awaitCommit(3);

        assertThat(subscriber.getItems()).map(Delivery::bodyText).containsExactly("a", "b", "c");
        assertThat(feed.subscribe().member()).isEqualTo(lost.subscribe().member());
    }

    @Test
    void newMessagesAtOffsetsThatTheBrokerLostAreNotMistakenForOldOnes() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(LAZY, 10);
        ScriptedFeed lost = ScriptedFeed.accept(server, 0);
        lost.deliver(0, "kept", "lost");
        items(subscriber, 2);
        lost.request().disconnect();

        ScriptedFeed feed = ScriptedFeed.accept(server, 0);
        feed.deliver(0, "kept");
        feed.deliver(2, new StoredBatch(1, ScriptedFeed.STORE_TIME_MS + 1, ScriptedFeed.batch("new")));

        assertThat(items(subscriber, 3)).map(Delivery::bodyText).containsExactly("kept", "lost", "new");
    }

    @Test
    void aDamagedBatchIsNeverDeliveredAndIsFetchedAgain() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        Batch damaged = ScriptedFeed.batch("good");
        damaged.bytes().setByte(damaged.sizeBytes() - 1, 'f');
        ScriptedFeed.accept(server, 0).deliver(1, new StoredBatch(0, 1, damaged));

        ScriptedFeed.accept(server, 0).deliver(0, "good");

        assertThat(items(subscriber, 1)).map(Delivery::bodyText).containsExactly("good");
    }

    @Test
    void aBodyThatCannotBeExpandedIsDeliveredAndThrows() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        Batch lying = ScriptedFeed.batch("not", "compressed");
        lying.bytes().setByte(5, Compression.LZ4.number());
        lying.bytes().setInt(0, Bytes.crc32c(lying.bytes(), 4, lying.sizeBytes() - 4));
        ScriptedFeed.accept(server, 0).deliver(2, new StoredBatch(0, 1, lying));

        assertThat(items(subscriber, 2))
                .allSatisfy(delivery -> assertThatThrownBy(delivery::body).hasMessageContaining("LZ4"))
                .allSatisfy(delivery -> assertThatThrownBy(delivery::bodyBuffer).hasMessageContaining("LZ4"));
    }

    @Test
    void aBodyBufferHasOnlyItsOwnBodyEachTime() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);
        ScriptedFeed.accept(server, 0).deliver(3, new StoredBatch(0, 1, ScriptedFeed.batch("one", "", "three")));

        for (int reading = 0; reading < 2; reading++) {
            assertThat(items(subscriber, 3))
                    .map(delivery -> UTF_8.decode(delivery.bodyBuffer()).toString())
                    .containsExactly("one", "", "three");
        }
    }

    @Test
    void aSilentBrokerCountsAsGone() throws Exception {
        server.withhold(Call.PING);
        client(options -> options.requestTimeout(Duration.ofMillis(500)))
                .consumer("billing")
                .subscribe(ORDERS)
                .deliveries()
                .subscribe()
                .with(delivery -> {});
        ScriptedFeed silent = ScriptedFeed.accept(server, 0);

        assertThat(server.next(Call.SUBSCRIBE).connection())
                .isNotSameAs(silent.request().connection());
    }

    @Test
    void latestMissesNothingOfATopicThatAppearsLater() throws Exception {
        server.withdraw(ORDERS);
        server.withhold(Call.FIND_ROUTE);
        subscribe(EAGER.startAt(StartAt.LATEST), 10);
        Request lookup = server.next(Call.FIND_ROUTE);
        server.on(Call.FIND_ROUTE, server::answerLookup);
        server.answerLookup(lookup);

        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1));

        assertThat(ScriptedFeed.accept(server, 0).subscribe().start()).isEqualTo(StartAt.EARLIEST);
        assertThat(server.waiting(Call.CREATE_TOPIC)).isEmpty();
    }

    @Test
    void latestMissesNothingOfATopicThatIsMadeAgain() throws Exception {
        subscribe(EAGER.startAt(StartAt.LATEST), 10);
        ScriptedFeed old = ScriptedFeed.accept(server, 0);
        server.on(Call.SUBSCRIBE, request -> {
            if (request.read(Subscribe::read).topicId() == ORDERS_ID) {
                request.refuse(ErrorCode.NO_SUCH_TOPIC, "Deleted.");
            } else {
                server.waiting(Call.SUBSCRIBE).add(request);
            }
        });

        server.publish(ORDERS, ORDERS_ID + 1, server.asBroker("a", 1));
        old.request().push(Call.ENDED, new Ended(old.subscribe().subscription(), ErrorCode.NO_SUCH_TOPIC, "Deleted."));

        assertThat(old.subscribe().start()).isEqualTo(StartAt.LATEST);
        assertThat(ScriptedFeed.accept(server, 0).subscribe().start()).isEqualTo(StartAt.EARLIEST);
    }

    @Test
    void aMemberJoinsANewBrokerUnderTheSameId() throws Exception {
        client(options -> options.routeRefreshInterval(Duration.ofMillis(100)))
                .consumer("billing")
                .subscribe(ORDERS)
                .deliveries()
                .subscribe()
                .with(delivery -> {});
        String member = ScriptedFeed.accept(server, 0).subscribe().member();
        ScriptedServer added = new ScriptedServer(vertx);

        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), added.asBroker("b", 1));

        assertThat(ScriptedFeed.accept(added, 0).subscribe().member()).isEqualTo(member);
    }

    @Test
    void anOutrightRefusalFailsTheStream() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER, 10);

        server.next(Call.SUBSCRIBE).refuse(ErrorCode.LIMIT_REACHED, "Too many groups.");

        subscriber.awaitFailure(PATIENCE).assertFailedWith(SluiceException.class, "Too many groups.");
    }

    private AssertSubscriber<Delivery> subscribe(ConsumerOptions options, long demand) {
        return client().consumer("billing", options)
                .subscribe(ORDERS)
                .deliveries()
                .subscribe()
                .withSubscriber(AssertSubscriber.create(demand));
    }

    private void awaitCommit(long offset) {
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> commits.stream().anyMatch(position -> position.offset() == offset));
    }

    private static List<Delivery> items(AssertSubscriber<Delivery> subscriber, int count) {
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> subscriber.getItems().size() >= count);
        return List.copyOf(subscriber.getItems());
    }

    private static void ack(Delivery delivery) {
        delivery.ack().await().indefinitely();
    }

    @Test
    void whatWaitsForItsTurnIsNotEmittedAfterALostConnectionUntilTheQueueIsGrantedAgain() throws Exception {
        AssertSubscriber<Delivery> subscriber = subscribe(EAGER.order(SubscriptionSettings.Order.QUEUE), 10);
        ScriptedFeed lost = ScriptedFeed.accept(server, 0);
        lost.deliver(0, "a", "b", "c");
        Delivery first = items(subscriber, 1).get(0);

        lost.request().disconnect();
        ScriptedServer.Request again = server.next(Call.SUBSCRIBE);
        ack(first);
        again.answer(Body.EMPTY);
        new ScriptedFeed(again, again.read(Subscribe::read), 5).grant(0).deliver(0, "a", "resent b", "resent c");

        ack(items(subscriber, 2).get(1));
        assertThat(items(subscriber, 3)).map(Delivery::bodyText).containsExactly("a", "resent b", "resent c");
    }
}
