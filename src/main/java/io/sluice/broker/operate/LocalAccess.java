package io.sluice.broker.operate;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.broker.BrokerState;
import io.sluice.broker.client.Clients;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.find.Finder;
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
import io.sluice.broker.recall.Recalls;
import io.sluice.broker.reply.PassedReply;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.broker.transaction.Transactions;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.store.log.Read;
import io.sluice.store.state.OffsetRange;
import io.sluice.thread.Threads;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The broker in this process, for one event loop. It has no connection to hold, so its caller bounds the sends. */
public final class LocalAccess implements BrokerAccess {
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final long CATCH_UP_WITHIN_MS = 2000;

    private final BrokerState broker;
    private final StorageProbe probe;
    private final Context context;
    private final Sender sender;
    private final Fetcher fetcher;
    private final Finder finder;
    private final HalfMessages undecideds;
    private final Recalls recalls;

    /** Call it from the verticle that owns the context. */
    public LocalAccess(StorageProbe probe, Context context) {
        this.broker = probe.broker();
        this.probe = probe;
        this.context = context;
        Writes writes = broker.openWrites(context);
        this.sender = new Sender(Sender.Toll.PAID, writes, broker.options(), broker.stats());
        this.fetcher = new Fetcher(broker.store(), broker.stats(), context);
        this.finder = new Finder(broker.store(), fetcher, context.owner());
        this.recalls = new Recalls(broker.store(), writes, fetcher, look -> look);
        this.undecideds = new HalfMessages(
                broker.checks(), new Transactions(broker, sender, writes, fetcher, read -> read), context);
    }

    @Override
    public Future<BrokerStatus> status() {
        return context.executeBlocking(probe::measure, false);
    }

    @Override
    public Future<List<OffsetRange>> offsets(long topicId) {
        return topic(topicId)
                .map(topic -> IntStream.range(0, topic.queues().count())
                        .mapToObj(queue -> fetcher.range(topic.queue(queue)))
                        .toList());
    }

    @Override
    public Future<Stored> store(long topicId, int queue, Due due, List<Outgoing> messages, InetSocketAddress from) {
        return topic(topicId).recover(sender::refuse).compose(topic -> {
            Batch batch;
            try {
                BatchBuilder builder = new BatchBuilder();
                messages.forEach(each -> builder.add(each.attributes(), each.body(), Compression.NONE));
                batch = builder.build(ByteBufAllocator.DEFAULT, Compression.NONE);
            } catch (SluiceException refusal) {
                return sender.refuse(refusal);
            }
            long dueMs = due.resolve(broker.store().clock());
            return sender.send(topic, queue, Sequence.NONE, dueMs, batch, from)
                    .andThen(done -> batch.bytes().release())
                    .map(append -> new Stored(append.firstOffset(), dueMs));
        });
    }

    @Override
    public Future<QueueSlice> read(long topicId, int queue, long offset, int limit) {
        return topic(topicId)
                .map(topic -> new Read(topic.forReading(queue), offset, limit, MAX_READ_BYTES))
                .compose(read -> fetcher.readBatches(read, CopiedBatches::of))
                .compose(copies -> context.executeBlocking(() -> copies.open(limit, MAX_READ_BYTES), false));
    }

    @Override
    public Future<Long> offsetAt(long topicId, int queue, long timeMs) {
        return topic(topicId)
                .map(topic -> topic.forReading(queue))
                .compose(key -> fetcher.offsetsAt(List.of(key), timeMs)
                        .map(offsets -> Objects.requireNonNull(offsets.get(key))));
    }

    @Override
    public Future<Findings> find(Lookup lookup) {
        return topic(lookup.topicId()).compose(topic -> finder.find(topic, lookup));
    }

    @Override
    public Future<MessageLeases> borrow(ReceiveRequest request) {
        return broker.loans().borrow(request, context);
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return broker.loans().settle(settlement, context);
    }

    @Override
    public Future<RemovalStatus> removal(long topicId) {
        return topic(topicId)
                .compose(
                        topic -> context.executeBlocking(() -> broker.removals().status(topic), false));
    }

    @Override
    public Future<DeadLetters.Page> deadLetters(DeadLetters.Choice choice, int limit) {
        return context.executeBlocking(() -> letters().list(choice, limit), false);
    }

    @Override
    public Future<DeadLetters.Settled> settleDeadLetters(DeadLetters.Choice choice, boolean resend) {
        return context.executeBlocking(() -> letters().settle(choice, resend));
    }

    @Override
    public Future<Presence> presence(long index, long groupId) {
        return context.executeBlocking(() -> Presence.of(group(catalogAt(index), groupId), broker.members()), false);
    }

    @Override
    public Future<Lags.Report> lag(long index, long groupId, long topicId) {
        return context.executeBlocking(
                () -> {
                    Catalog now = catalogAt(index);
                    return lags(now).of(group(now, groupId), topicId);
                },
                false);
    }

    @Override
    public Future<Resets.Moves> reset(long index, Resets.Order order, boolean preview) {
        return context.executeBlocking(
                () -> {
                    Resets resets = new Resets(
                            broker.store(), broker.topics(), broker.members(), broker.ports(), catalogAt(index));
                    return preview ? resets.preview(order) : resets.apply(order);
                },
                false);
    }

    @Override
    public Future<Sample.Series> history(long fromMs, long groupId) {
        return Future.succeededFuture(probe.history().since(fromMs, groupId));
    }

    @Override
    public Future<GroupHealth> groupTroubles() {
        return context.executeBlocking(
                () -> GroupHealth.find(lags(broker.catalog().current())), false);
    }

    @Override
    public Future<Clients.Found> clients(Clients.Filter filter, long afterNumber, int limit) {
        return context.executeBlocking(() -> broker.stats().clients().find(filter, afterNumber, limit), false);
    }

    @Override
    public Future<StatsReport> figures(long index, @Nullable List<Long> topicIds) {
        return context.executeBlocking(() -> census(index).of(topicIds), false);
    }

    @Override
    public Future<SortKeys> weights(long index, SortKeys.Measure measure) {
        return context.executeBlocking(() -> census(index).weigh(measure), false);
    }

    private StatsCollector census(long index) {
        return new StatsCollector(broker, probe.sizes(), lags(catalogAt(index)));
    }

    @Override
    public Future<HalfMessages.Page> transactions(HalfMessages.Choice choice, HalfMessages.Place after, int limit) {
        return undecideds.list(choice, after, limit);
    }

    @Override
    public Future<HalfMessages.Content> readTransaction(long id) {
        return undecideds.read(id);
    }

    @Override
    public Future<HalfMessages.Settled> settleTransactions(HalfMessages.Choice choice, boolean commit) {
        return undecideds.settle(choice, commit);
    }

    @Override
    public Future<Recalled> recall(long topicId, String messageId, long dueMs, @Nullable String user) {
        return topic(topicId)
                .compose(topic -> recalls.recall(topic, messageId, dueMs, user))
                .map(new Recalled(messageId));
    }

    @Override
    public Future<PassedReply.Outcome> handOver(PassedReply reply) {
        return Requester.handOver(broker.requesters(), reply, context);
    }

    private DeadLetters letters() {
        return new DeadLetters(broker.store(), broker.topics(), broker.catalog().current());
    }

    private Lags lags(Catalog now) {
        return new Lags(broker.store(), broker.topics(), broker.members(), now);
    }

    /** Blocks. */
    private Catalog catalogAt(long index) {
        Threads.poll(() -> broker.catalog().current().index() >= index, CATCH_UP_WITHIN_MS);
        Catalog now = broker.catalog().current();
        if (now.index() < index) {
            throw new SluiceException(ErrorCode.UNAVAILABLE, "The broker's copy of the catalog is behind.");
        }
        return now;
    }

    private static Group group(Catalog now, long id) {
        Group group = now.findGroup(id);
        if (group == null) {
            throw new SluiceException(ErrorCode.NO_SUCH_GROUP, "The group has been deleted.");
        }
        return group;
    }

    private Future<OpenTopic> topic(long topicId) {
        OpenTopic topic = broker.topics().find(topicId);
        return topic != null
                ? Future.succeededFuture(topic)
                : Future.failedFuture(new SluiceException(
                        ErrorCode.NO_SUCH_TOPIC, "The topic has been deleted, or is not on this broker."));
    }
}
