package io.sluice.broker.operate;

import io.sluice.broker.client.Clients;
import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.group.GroupHealth;
import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.Resets;
import io.sluice.broker.history.Sample;
import io.sluice.broker.lease.MessageLeases;
import io.sluice.broker.lease.ReceiveRequest;
import io.sluice.broker.move.RemovalStatus;
import io.sluice.broker.reply.PassedReply;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker that the catalog knows, and that this node has no way to. */
public record UnreachableAccess(String name) implements BrokerAccess {
    @Override
    public Future<BrokerStatus> status() {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<List<OffsetRange>> offsets(long topicId) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Stored> store(long topicId, int queue, Due due, List<Outgoing> messages, InetSocketAddress from) {
        return Future.failedFuture(SendFailure.notStored(refusal()));
    }

    @Override
    public Future<QueueSlice> read(long topicId, int queue, long offset, int limit) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Long> offsetAt(long topicId, int queue, long timeMs) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Findings> find(Lookup lookup) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<MessageLeases> borrow(ReceiveRequest request) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<RemovalStatus> removal(long topicId) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<DeadLetters.Page> deadLetters(DeadLetters.Choice choice, int limit) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<DeadLetters.Settled> settleDeadLetters(DeadLetters.Choice choice, boolean resend) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Presence> presence(long index, long groupId) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Lags.Report> lag(long index, long groupId, long topicId) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Resets.Moves> reset(long index, Resets.Order order, boolean preview) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Sample.Series> history(long fromMs, long groupId) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<GroupHealth> groupTroubles() {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Clients.Found> clients(Clients.Filter filter, long afterNumber, int limit) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<StatsReport> figures(long index, @Nullable List<Long> topicIds) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<SortKeys> weights(long index, SortKeys.Measure measure) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<HalfMessages.Page> transactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<HalfMessages.Content> readTransaction(long id) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<HalfMessages.Settled> settleTransactions(HalfMessages.Choice choice, boolean commit) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<Recalled> recall(long topicId, String messageId, long dueMs, @Nullable String user) {
        return Future.failedFuture(refusal());
    }

    @Override
    public Future<PassedReply.Outcome> handOver(PassedReply reply) {
        return Future.failedFuture(refusal());
    }

    private SluiceException refusal() {
        return new SluiceException(ErrorCode.UNAVAILABLE, "The broker " + name + " cannot be reached.");
    }
}
