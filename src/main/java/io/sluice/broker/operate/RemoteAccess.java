package io.sluice.broker.operate;

import io.netty.util.NetUtil;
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
import io.sluice.cluster.LiveBroker;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker on another node, over the event bus, for one event loop. */
public record RemoteAccess(LiveBroker broker, Context context) implements BrokerAccess {
    private static final Duration LOOK_WITHIN = Duration.ofSeconds(3);
    private static final Duration MOVE_DATA_WITHIN = Duration.ofSeconds(15);

    @Override
    public Future<BrokerStatus> status() {
        return ask(new BrokerRequest.Status(), BrokerStatus.class, LOOK_WITHIN);
    }

    @Override
    public Future<List<OffsetRange>> offsets(long topicId) {
        return ask(new BrokerRequest.Offsets(topicId), BrokerRequest.Offsets.Ranges.class, LOOK_WITHIN)
                .map(BrokerRequest.Offsets.Ranges::ranges);
    }

    @Override
    public Future<Stored> store(long topicId, int queue, Due due, List<Outgoing> messages, InetSocketAddress from) {
        Address sender = new Address(NetUtil.toAddressString(from.getAddress()), from.getPort());
        BrokerRequest request = new BrokerRequest.Store(topicId, queue, due.atMs(), due.delayMs(), messages, sender);
        return ask(request, Stored.class, MOVE_DATA_WITHIN).recover(failure -> {
            SluiceException refusal = SluiceException.from(failure);
            return Future.failedFuture(
                    refusal instanceof SendFailure
                            ? refusal
                            : SendFailure.unknown(refusal.code(), refusal.getMessage()));
        });
    }

    @Override
    public Future<QueueSlice> read(long topicId, int queue, long offset, int limit) {
        return ask(new BrokerRequest.Read(topicId, queue, offset, limit), QueueSlice.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Long> offsetAt(long topicId, int queue, long timeMs) {
        return ask(
                        new BrokerRequest.OffsetAt(topicId, queue, timeMs),
                        BrokerRequest.OffsetAt.Offset.class,
                        MOVE_DATA_WITHIN)
                .map(BrokerRequest.OffsetAt.Offset::offset);
    }

    @Override
    public Future<Findings> find(Lookup lookup) {
        return ask(new BrokerRequest.Find(lookup), Findings.class, MOVE_DATA_WITHIN.plusMillis(lookup.waitMs()));
    }

    @Override
    public Future<MessageLeases> borrow(ReceiveRequest request) {
        return ask(
                new BrokerRequest.Lend(request),
                MessageLeases.class,
                request.limit() == 0 ? LOOK_WITHIN.plusMillis(request.waitMs()) : MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return ask(new BrokerRequest.Settle(settlement), Settlement.Result.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<RemovalStatus> removal(long topicId) {
        return ask(new BrokerRequest.Removal(topicId), RemovalStatus.class, LOOK_WITHIN);
    }

    @Override
    public Future<DeadLetters.Page> deadLetters(DeadLetters.Choice choice, int limit) {
        return ask(
                new BrokerRequest.ListDeadLetters(choice, limit),
                DeadLetters.Page.class,
                limit == 0 ? LOOK_WITHIN : MOVE_DATA_WITHIN);
    }

    @Override
    public Future<DeadLetters.Settled> settleDeadLetters(DeadLetters.Choice choice, boolean resend) {
        return ask(new BrokerRequest.SettleDeadLetters(choice, resend), DeadLetters.Settled.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Presence> presence(long index, long groupId) {
        return ask(new BrokerRequest.GroupPresence(index, groupId), Presence.class, LOOK_WITHIN);
    }

    @Override
    public Future<Lags.Report> lag(long index, long groupId, long topicId) {
        return ask(new BrokerRequest.GroupLag(index, groupId, topicId), Lags.Report.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Resets.Moves> reset(long index, Resets.Order order, boolean preview) {
        return ask(
                new BrokerRequest.ResetOffsets(index, order, preview),
                Resets.Moves.class,
                preview ? LOOK_WITHIN : MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Sample.Series> history(long fromMs, long groupId) {
        return ask(new BrokerRequest.LastHour(fromMs, groupId), Sample.Series.class, LOOK_WITHIN);
    }

    @Override
    public Future<GroupHealth> groupTroubles() {
        return ask(new BrokerRequest.GroupTroubles(), GroupHealth.class, LOOK_WITHIN);
    }

    @Override
    public Future<Clients.Found> clients(Clients.Filter filter, long afterNumber, int limit) {
        return ask(new BrokerRequest.ListClients(filter, afterNumber, limit), Clients.Found.class, LOOK_WITHIN);
    }

    @Override
    public Future<StatsReport> figures(long index, @Nullable List<Long> topicIds) {
        return ask(
                new BrokerRequest.TopicFigures(index, topicIds),
                StatsReport.class,
                topicIds == null ? MOVE_DATA_WITHIN : LOOK_WITHIN);
    }

    @Override
    public Future<SortKeys> weights(long index, SortKeys.Measure measure) {
        return ask(new BrokerRequest.Weigh(index, measure), SortKeys.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<HalfMessages.Page> transactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit) {
        return ask(new BrokerRequest.ListTransactions(choice, after, limit), HalfMessages.Page.class, LOOK_WITHIN);
    }

    @Override
    public Future<HalfMessages.Content> readTransaction(long id) {
        return ask(new BrokerRequest.ReadTransaction(id), HalfMessages.Content.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<HalfMessages.Settled> settleTransactions(HalfMessages.Choice choice, boolean commit) {
        return ask(new BrokerRequest.SettleTransactions(choice, commit), HalfMessages.Settled.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<Recalled> recall(long topicId, String messageId, long dueMs, @Nullable String user) {
        return ask(new BrokerRequest.Recall(topicId, messageId, dueMs, user), Recalled.class, MOVE_DATA_WITHIN);
    }

    @Override
    public Future<PassedReply.Outcome> handOver(PassedReply reply) {
        return ask(new BrokerRequest.HandOver(reply), PassedReply.Outcome.class, LOOK_WITHIN);
    }

    private <A extends Record> Future<A> ask(BrokerRequest request, Class<A> type, Duration patience) {
        DeliveryOptions options = BusJson.typed(request).setSendTimeout(patience.toMillis());
        return BusJson.write(request, context)
                .compose(json -> context.owner().eventBus().<Buffer>request(BusJson.addressOf(broker), json, options))
                .recover(failure -> Future.failedFuture(unanswered(failure)))
                .compose(reply -> BusJson.Refusal.class
                                .getSimpleName()
                                .equals(reply.headers().get(BusJson.TYPE))
                        ? BusJson.read(reply.body(), BusJson.Refusal.class, context)
                                .compose(refusal -> Future.failedFuture(refusal.toException()))
                        : BusJson.read(reply.body(), type, context));
    }

    private SluiceException unanswered(Throwable failure) {
        boolean late = failure instanceof ReplyException reply && reply.failureType() == ReplyFailure.TIMEOUT;
        return new SluiceException(
                late ? ErrorCode.TIMED_OUT : ErrorCode.UNAVAILABLE,
                "The broker " + broker.name() + (late ? " did not answer in time." : " cannot be reached."),
                failure);
    }
}
