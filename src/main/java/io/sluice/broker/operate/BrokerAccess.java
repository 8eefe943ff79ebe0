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
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One broker, as an operator reaches it. Only plain values cross, and failures come in the future, never thrown. */
public interface BrokerAccess {
    Future<BrokerStatus> status();

    /** Of each of the topic's queues here, by number. */
    Future<List<OffsetRange>> offsets(long topicId);

    /** Stores them as one batch, or fails with a {@code SendFailure}. */
    Future<Stored> store(long topicId, int queue, Due due, List<Outgoing> messages, InetSocketAddress from);

    /** At most {@code limit} messages, and fewer if they are large. */
    Future<QueueSlice> read(long topicId, int queue, long offset, int limit);

    /** The offset of the queue's first message that was stored at that time or later, or else its end. */
    Future<Long> offsetAt(long topicId, int queue, long timeMs);

    Future<Findings> find(Lookup lookup);

    Future<MessageLeases> borrow(ReceiveRequest request);

    Future<Settlement.Result> settle(Settlement settlement);

    /** What the topic's shrink here is waiting for. */
    Future<RemovalStatus> removal(long topicId);

    Future<DeadLetters.Page> deadLetters(DeadLetters.Choice choice, int limit);

    /** One round; its result says what is left. */
    Future<DeadLetters.Settled> settleDeadLetters(DeadLetters.Choice choice, boolean resend);

    /** This and the next two first wait for the broker's copy of the catalog to reach the caller's index. */
    Future<Presence> presence(long index, long groupId);

    /** {@code topicId} 0 is all of the group's topics. */
    Future<Lags.Report> lag(long index, long groupId, long topicId);

    Future<Resets.Moves> reset(long index, Resets.Order order, boolean preview);

    Future<GroupHealth> groupTroubles();

    Future<Clients.Found> clients(Clients.Filter filter, long afterNumber, int limit);

    /** As in {@link io.sluice.broker.history.History#since}. */
    Future<Sample.Series> history(long fromMs, long groupId);

    /** Null stands for all topics but the system's. The index is as in {@link #presence}. */
    Future<StatsReport> figures(long index, @Nullable List<Long> topicIds);

    /** The index is as in {@link #presence}. */
    Future<SortKeys> weights(long index, SortKeys.Measure measure);

    Future<HalfMessages.Page> transactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit);

    Future<HalfMessages.Content> readTransaction(long id);

    /** One round; its result says whether any are left. */
    Future<HalfMessages.Settled> settleTransactions(HalfMessages.Choice choice, boolean commit);

    /** Completes with the message's id, once that is durable. */
    Future<Recalled> recall(long topicId, String messageId, long dueMs, @Nullable String user);

    /** To a requester that is connected to this broker. */
    Future<PassedReply.Outcome> handOver(PassedReply reply);
}
