package io.sluice.broker.operate;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.NetUtil;
import io.sluice.broker.BrokerState;
import io.sluice.broker.api.Counter;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PassedReply;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.RuntimeStats;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.client.Clients;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.find.Finder;
import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.group.GroupHealth;
import io.sluice.broker.group.Lags;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.Resets;
import io.sluice.broker.history.Sample;
import io.sluice.broker.move.RemovalStatus;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.retry.DeadLetters;
import io.sluice.broker.send.Admission;
import io.sluice.broker.send.Recalls;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.transaction.HalfMessages;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.thread.Threads;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Sequence;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Answers each {@link BrokerCall} for the broker in this process, on one event loop. It has no connection to pause, so
 * its caller bounds the sends in flight.
 */
public final class LocalBroker {
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final long CATCH_UP_WITHIN_MS = 2000;

    private final BrokerState broker;
    private final StorageProbe probe;
    private final Context context;
    private final Sender publisher;
    private final Fetcher fetcher;

    private final HalfMessages halfMessages;
    private final LeaseService leases;

    /** Call it from the verticle that owns the context. */
    public static LocalBroker of(LocalMaster master, Context context) {
        return master.serviceOn(context, LocalBroker.class, () -> new LocalBroker(master.storage(), context));
    }

    private LocalBroker(StorageProbe probe, Context context) {
        this.broker = probe.broker();
        this.probe = probe;
        this.context = context;
        Writes writes = broker.openWrites(context);

        this.fetcher = broker.fetcher(context);

        Recalls recalls = new Recalls(broker.store(), writes, fetcher, look -> look);
        this.publisher = broker.sender(Admission.GRANTED, writes, recalls);
        this.leases = broker.leases().from(context);
        this.halfMessages = new HalfMessages(
                broker.checks(), broker.transactions(publisher, writes, fetcher, read -> read), context);
    }

    Future<BrokerStatus> status() {
        return onWorker(probe::measure);
    }

    Future<RuntimeStats> runtimeStats() {
        return onWorker(probe::runtimeStats);
    }

    Future<Counter.Value> count(Counter counter) {
        return Future.succeededFuture(broker.stats().traffic().read(counter));
    }

    Future<Void> applyRetention() {
        return Future.fromCompletionStage(broker.store().applyRetention(), context);
    }

    Inspections inspections() {
        return new Inspections(broker, fetcher, context);
    }

    Future<BrokerCall.Ranges> offsets(BrokerCall.OfTopic request) {
        List<QueueKey> queues = topic(request.topicId()).keys();
        List<OffsetRange> ranges = queues.stream().map(fetcher::range).toList();
        Store store = broker.store();
        return onWorker(() -> new BrokerCall.Ranges(
                ranges,
                store.timers().pendingIn(request.topicId())
                        + store.transactions().countIn(request.topicId())));
    }

    Future<Stored> store(BrokerCall.StoreMessages request) {
        Batch batch;
        try {
            BatchBuilder builder = new BatchBuilder();
            request.messages().forEach(each -> builder.add(each.attributes(), each.body(), Compression.NONE));
            batch = builder.build(ByteBufAllocator.DEFAULT);
        } catch (SluiceException refusal) {
            return publisher.refuse(refusal);
        }
        long dueMs = request.due().resolve(broker.store().clock());
        InetSocketAddress from = new InetSocketAddress(
                NetUtil.createInetAddressFromIpAddressString(request.from().host()),
                request.from().port());
        return publisher
                .send(request.topicId(), request.queue(), Sequence.NONE, dueMs, batch, from)
                .andThen(done -> batch.bytes().release())
                .map(appended -> new Stored(appended.offset(), dueMs));
    }

    Future<QueueSlice> read(BrokerCall.ReadQueue request) {
        QueueKey queue = topic(request.topicId()).forReading(request.queue());
        QueueViews.Part part = fetcher.views().partAt(queue, request.offset());
        if (part == null) {
            return Future.succeededFuture(
                    new QueueSlice(List.of(), Math.max(0, request.offset()), fetcher.range(queue)));
        }
        Read read = new Read(part.queue(), request.offset() - part.base(), request.limit(), MAX_READ_BYTES);
        return fetcher.readOnWorker(
                read, fetched -> slice(fetched, request.limit(), part.base(), fetcher.range(queue)));
    }

    /** Stops after the message with which the expanded bodies reach the limit. {@code base} is added to offsets. */
    private static QueueSlice slice(Fetched fetched, int limit, long base, OffsetRange range) {
        List<StoredMessage> messages = new ArrayList<>();
        long bytes = 0;
        for (LogRecord batch : fetched.batches()) {
            for (BatchCursor cursor = batch.batch().cursor(); cursor.next(); ) {
                if (batch.firstOffset() + cursor.index() >= fetched.fromOffset()) {
                    StoredMessage message = StoredMessage.at(cursor, base + batch.firstOffset(), batch.storeTimeMs());
                    messages.add(message);
                    bytes += message.sizeBytes();
                    // A body that could not be expanded may have cost as much work as the largest one.
                    if (messages.size() == limit || bytes >= MAX_READ_BYTES || message.bodyError() != null) {
                        return new QueueSlice(messages, message.offset() + 1, range);
                    }
                }
            }
        }
        return new QueueSlice(messages, base + fetched.nextOffset(), range);
    }

    Future<Long> offsetAt(BrokerCall.OffsetAt request) {
        return fetcher.offsetAt(topic(request.topicId()).forReading(request.queue()), request.timeMs());
    }

    Future<Findings> find(Lookup lookup) {
        return new Finder(broker.store(), fetcher).find(topic(lookup.topicId()), lookup);
    }

    Future<MessageLeases> receive(ReceiveRequest request) {
        return leases.receive(request, () -> true);
    }

    Future<Settlement.Result> settle(Settlement settlement) {
        return leases.settle(settlement);
    }

    Future<RemovalStatus> removal(BrokerCall.OfTopic request) {
        return onWorker(() -> broker.removals().status(topic(request.topicId())));
    }

    Future<DeadLetters.Page> deadLetters(BrokerCall.ListDeadLetters request) {
        return onWorker(() -> letters().list(request.choice(), request.limit()));
    }

    Future<DeadLetters.Settled> settleDeadLetters(BrokerCall.SettleDeadLetters request) {
        return context.executeBlocking(() -> letters().settle(request.choice(), request.resend()));
    }

    Future<Presence> presence(BrokerCall.OfGroup request) {
        return onWorker(() -> Presence.of(group(catalogAt(request.index()), request.groupId()), broker.members()));
    }

    Future<Lags.Report> lag(BrokerCall.GetLag request) {
        return onWorker(() -> {
            Catalog now = catalogAt(request.index());
            return probe.lags(now).of(group(now, request.groupId()), request.topicId());
        });
    }

    Future<Resets.Moves> reset(BrokerCall.ResetGroup request) {
        return onWorker(() -> {
            Catalog now = catalogAt(request.index());
            Resets resets = new Resets(broker.store(), broker.topics(), broker.members(), broker.ports(), now);
            return request.preview() ? resets.preview(request.order()) : resets.apply(request.order());
        });
    }

    Future<Sample.Series> history(BrokerCall.HistorySince request) {
        return Future.succeededFuture(probe.history().since(request.fromMs(), request.groupId()));
    }

    Future<GroupHealth> groupHealth() {
        return onWorker(() -> GroupHealth.find(probe.lags(broker.catalog().current())));
    }

    Future<Clients.Found> clients(BrokerCall.ListClients request) {
        return onWorker(() -> broker.stats().clients().find(request.filter(), request.afterNumber(), request.limit()));
    }

    Future<StatsReport> stats(BrokerCall.GetStats request) {
        return onWorker(() -> probe.collectorAt(catalogAt(request.index())).of(request.topicIds()));
    }

    Future<SortKeys> sortKeys(BrokerCall.GetSortKeys request) {
        return onWorker(() -> probe.collectorAt(catalogAt(request.index())).sortKeys(request.measure()));
    }

    Future<HalfMessages.Page> transactions(BrokerCall.ListTransactions request) {
        return onWorker(() -> halfMessages.list(request.choice(), request.after(), request.limit()));
    }

    Future<HalfMessages.Content> readTransaction(BrokerCall.ReadTransaction request) {
        return onWorker(() -> halfMessages.read(request.id()));
    }

    Future<HalfMessages.Settled> settleTransactions(BrokerCall.SettleTransactions request) {
        return halfMessages.settle(request.choice(), request.commit());
    }

    Future<Recalled> recall(BrokerCall.RecallMessage request) {
        return publisher
                .recall(request.topicId(), request.messageId(), request.dueMs(), request.user())
                .map(new Recalled(request.messageId()));
    }

    Future<PassedReply.Outcome> passReply(PassedReply reply) {
        return Requester.handOver(broker.requesters(), reply, context);
    }

    private DeadLetters letters() {
        return new DeadLetters(broker.store(), broker.topics(), broker.catalog().current());
    }

    /** Blocks. */
    private Catalog catalogAt(long index) {
        Threads.poll(() -> broker.catalog().current().index() >= index, CATCH_UP_WITHIN_MS);
        Catalog now = broker.catalog().current();
        if (now.index() < index) {
            throw ErrorCode.UNAVAILABLE.exception("The broker's copy of the catalog is behind.");
        }
        return now;
    }

    private static Group group(Catalog now, long id) {
        Group group = now.findGroup(id);
        if (group == null) {
            throw ErrorCode.NO_SUCH_GROUP.exception("The group has been deleted.");
        }
        return group;
    }

    private OpenTopic topic(long topicId) {
        return broker.topics().get(topicId);
    }

    private <T> Future<T> onWorker(Callable<T> job) {
        return context.executeBlocking(job, false);
    }
}
