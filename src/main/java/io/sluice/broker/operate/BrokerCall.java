package io.sluice.broker.operate;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.Counter;
import io.sluice.broker.api.DirectDelivery;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PassedReply;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.RuntimeStats;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.client.Clients;
import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.group.GroupHealth;
import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.Resets;
import io.sluice.broker.history.Sample;
import io.sluice.broker.move.RemovalStatus;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.model.Address;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Every call that an operator or another node can make to a broker. {@link Brokers} makes them.
 *
 * <p>A request's {@code index} is that of the caller's catalog. The broker first waits for its copy to reach it.
 */
public final class BrokerCall {
    /** The timeout of a call that is answered from memory. */
    private static final long QUICK_MS = 3000;

    /** The timeout of a call that reads or writes the log. */
    private static final long SLOW_MS = 15_000;

    private static final List<NodeCall<LocalBroker, ?, ?>> ALL = new ArrayList<>();

    public static final NodeCall<LocalBroker, Empty, BrokerStatus> STATUS =
            declare("broker.status", Empty.class, BrokerStatus.class, QUICK_MS, (broker, request) -> broker.status());

    public static final NodeCall<LocalBroker, Empty, RuntimeStats> RUNTIME_STATS = declare(
            "broker.runtime-stats",
            Empty.class,
            RuntimeStats.class,
            QUICK_MS,
            (broker, request) -> broker.runtimeStats());

    public static final NodeCall<LocalBroker, Counter, Counter.Value> COUNT =
            declare("broker.count", Counter.class, Counter.Value.class, QUICK_MS, LocalBroker::count);

    /** Deletes what has expired, without waiting for the next round of retention. */
    public static final NodeCall<LocalBroker, Empty, Empty> APPLY_RETENTION = declare(
            "broker.apply-retention",
            Empty.class,
            Empty.class,
            SLOW_MS,
            (broker, request) -> broker.applyRetention().map(request));

    /** As in {@link io.sluice.broker.history.History#since}. */
    public static final NodeCall<LocalBroker, HistorySince, Sample.Series> HISTORY =
            declare("broker.history", HistorySince.class, Sample.Series.class, QUICK_MS, LocalBroker::history);

    public static final NodeCall<LocalBroker, ListClients, Clients.Found> CLIENTS =
            declare("clients.list", ListClients.class, Clients.Found.class, QUICK_MS, LocalBroker::clients);

    public static final NodeCall<LocalBroker, InspectConsumer, ConsumerReport> INSPECT_CONSUMER = declare(
            "clients.inspect",
            InspectConsumer.class,
            ConsumerReport.class,
            SLOW_MS,
            (broker, request) -> broker.inspections().report(request));

    public static final NodeCall<LocalBroker, DeliverDirectly, DirectDelivery> DELIVER_DIRECTLY = declare(
            "clients.deliver",
            DeliverDirectly.class,
            DirectDelivery.class,
            SLOW_MS,
            (broker, request) -> broker.inspections().deliver(request));

    /** Gives a reply to a requester that is connected to this broker. */
    public static final NodeCall<LocalBroker, PassedReply, PassedReply.Outcome> PASS_REPLY =
            declare("clients.reply", PassedReply.class, PassedReply.Outcome.class, QUICK_MS, LocalBroker::passReply);

    public static final NodeCall<LocalBroker, OfTopic, Ranges> OFFSETS =
            declare("topic.offsets", OfTopic.class, Ranges.class, QUICK_MS, LocalBroker::offsets);

    /** What the removal of the topic's queues is waiting for. */
    public static final NodeCall<LocalBroker, OfTopic, RemovalStatus> REMOVAL =
            declare("topic.removal", OfTopic.class, RemovalStatus.class, QUICK_MS, LocalBroker::removal);

    /** Null {@code topicIds} means all topics except the system's. */
    public static final NodeCall<LocalBroker, GetStats, StatsReport> STATS = declare(
            "topic.stats",
            GetStats.class,
            StatsReport.class,
            request -> request.topicIds() == null ? SLOW_MS : QUICK_MS,
            LocalBroker::stats);

    public static final NodeCall<LocalBroker, GetSortKeys, SortKeys> SORT_KEYS =
            declare("topic.sort-keys", GetSortKeys.class, SortKeys.class, SLOW_MS, LocalBroker::sortKeys);

    /** Stores one batch. Call it through {@link Brokers#store}, which gives every failure its outcome. */
    public static final NodeCall<LocalBroker, StoreMessages, Stored> STORE =
            declare("messages.store", StoreMessages.class, Stored.class, SLOW_MS, LocalBroker::store);

    /** Reads at most {@code limit} messages, and fewer if they are large. */
    public static final NodeCall<LocalBroker, ReadQueue, QueueSlice> READ =
            declare("messages.read", ReadQueue.class, QueueSlice.class, SLOW_MS, LocalBroker::read);

    /** The offset of the first message that was stored at that time or later, or else the queue's end. */
    public static final NodeCall<LocalBroker, OffsetAt, Long> OFFSET_AT =
            declare("messages.offset-at", OffsetAt.class, Long.class, SLOW_MS, LocalBroker::offsetAt);

    public static final NodeCall<LocalBroker, Lookup, Findings> FIND = declare(
            "messages.find", Lookup.class, Findings.class, lookup -> SLOW_MS + lookup.waitMs(), LocalBroker::find);

    /** Completes once the recall is durable. */
    public static final NodeCall<LocalBroker, RecallMessage, Recalled> RECALL =
            declare("messages.recall", RecallMessage.class, Recalled.class, SLOW_MS, LocalBroker::recall);

    public static final NodeCall<LocalBroker, ReceiveRequest, MessageLeases> RECEIVE = declare(
            "leases.receive",
            ReceiveRequest.class,
            MessageLeases.class,
            request -> request.limit() == 0 ? QUICK_MS + request.waitMs() : SLOW_MS,
            LocalBroker::receive);

    public static final NodeCall<LocalBroker, Settlement, Settlement.Result> SETTLE =
            declare("leases.settle", Settlement.class, Settlement.Result.class, SLOW_MS, LocalBroker::settle);

    public static final NodeCall<LocalBroker, OfGroup, Presence> PRESENCE =
            declare("group.members", OfGroup.class, Presence.class, QUICK_MS, LocalBroker::presence);

    /** A {@code topicId} of 0 means all of the group's topics. */
    public static final NodeCall<LocalBroker, GetLag, Lags.Report> LAG =
            declare("group.lag", GetLag.class, Lags.Report.class, SLOW_MS, LocalBroker::lag);

    public static final NodeCall<LocalBroker, ResetGroup, Resets.Moves> RESET = declare(
            "group.reset",
            ResetGroup.class,
            Resets.Moves.class,
            request -> request.preview() ? QUICK_MS : SLOW_MS,
            LocalBroker::reset);

    public static final NodeCall<LocalBroker, Empty, GroupHealth> GROUP_HEALTH = declare(
            "group.health", Empty.class, GroupHealth.class, QUICK_MS, (broker, request) -> broker.groupHealth());

    public static final NodeCall<LocalBroker, ListDeadLetters, DeadLetters.Page> DEAD_LETTERS = declare(
            "dead-letters.list",
            ListDeadLetters.class,
            DeadLetters.Page.class,
            request -> request.limit() == 0 ? QUICK_MS : SLOW_MS,
            LocalBroker::deadLetters);

    /** Resends or discards one round of them. The response says what is left. */
    public static final NodeCall<LocalBroker, SettleDeadLetters, DeadLetters.Settled> SETTLE_DEAD_LETTERS = declare(
            "dead-letters.settle",
            SettleDeadLetters.class,
            DeadLetters.Settled.class,
            SLOW_MS,
            LocalBroker::settleDeadLetters);

    public static final NodeCall<LocalBroker, ListTransactions, HalfMessages.Page> TRANSACTIONS = declare(
            "transactions.list", ListTransactions.class, HalfMessages.Page.class, QUICK_MS, LocalBroker::transactions);

    public static final NodeCall<LocalBroker, ReadTransaction, HalfMessages.Content> READ_TRANSACTION = declare(
            "transactions.read",
            ReadTransaction.class,
            HalfMessages.Content.class,
            SLOW_MS,
            LocalBroker::readTransaction);

    /** Commits or rolls back one round of them. The response says whether any are left. */
    public static final NodeCall<LocalBroker, SettleTransactions, HalfMessages.Settled> SETTLE_TRANSACTIONS = declare(
            "transactions.settle",
            SettleTransactions.class,
            HalfMessages.Settled.class,
            SLOW_MS,
            LocalBroker::settleTransactions);

    public record Empty() {}

    public record HistorySince(long fromMs, long groupId) {}

    public record ListClients(Clients.Filter filter, long afterNumber, int limit) {}

    public record InspectConsumer(String group, String clientId, boolean withThreads) {}

    public record DeliverDirectly(String group, String clientId, long position) {}

    public record OfTopic(long topicId) {}

    public record GetStats(long index, @Nullable List<Long> topicIds) {}

    public record GetSortKeys(long index, SortKeys.Measure measure) {}

    public record StoreMessages(long topicId, int queue, Due due, List<Outgoing> messages, Address from) {}

    public record ReadQueue(long topicId, int queue, long offset, int limit) {}

    public record OffsetAt(long topicId, int queue, long timeMs) {}

    public record RecallMessage(
            long topicId,
            String messageId,
            long dueMs,
            @Nullable String user) {}

    public record OfGroup(long index, long groupId) {}

    public record GetLag(long index, long groupId, long topicId) {}

    public record ResetGroup(long index, Resets.Order order, boolean preview) {}

    public record ListDeadLetters(DeadLetters.Choice choice, int limit) {}

    public record SettleDeadLetters(DeadLetters.Choice choice, boolean resend) {}

    public record ListTransactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit) {}

    public record ReadTransaction(long id) {}

    public record SettleTransactions(HalfMessages.Choice choice, boolean commit) {}

    /**
     * One for each of the topic's queues on this broker, by queue number. {@code pending} have no offset yet: they are
     * delayed, retried or in a transaction.
     */
    public record Ranges(List<OffsetRange> ranges, long pending) {}

    private BrokerCall() {}

    public static List<NodeCall<LocalBroker, ?, ?>> all() {
        return List.copyOf(ALL);
    }

    private static <Q, A> NodeCall<LocalBroker, Q, A> declare(
            String id,
            Class<Q> request,
            Class<A> response,
            ToLongFunction<Q> timeoutMs,
            BiFunction<LocalBroker, Q, Future<A>> handler) {
        NodeCall<LocalBroker, Q, A> call = new NodeCall<>(id, request, response, timeoutMs, handler);
        ALL.add(call);
        return call;
    }

    private static <Q, A> NodeCall<LocalBroker, Q, A> declare(
            String id,
            Class<Q> request,
            Class<A> response,
            long timeoutMs,
            BiFunction<LocalBroker, Q, Future<A>> handler) {
        return declare(id, request, response, any -> timeoutMs, handler);
    }
}
