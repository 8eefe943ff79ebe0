package io.sluice.broker;

import io.sluice.broker.client.Directory;
import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.DeletedReaders;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.NameExpiry;
import io.sluice.broker.group.Readers;
import io.sluice.broker.group.SelectorExpiry;
import io.sluice.broker.group.Skips;
import io.sluice.broker.group.StartRecorder;
import io.sluice.broker.group.Starts;
import io.sluice.broker.lease.LeaseRouter;
import io.sluice.broker.move.Backlogs;
import io.sluice.broker.move.Removals;
import io.sluice.broker.pull.EndQueries;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.RetryMigration;
import io.sluice.broker.send.Admission;
import io.sluice.broker.send.Recalls;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.DeletedTopics;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.topic.StoredTopics;
import io.sluice.broker.traffic.BrokerStats;
import io.sluice.broker.transaction.TransactionChecks;
import io.sluice.broker.transaction.Transactions;
import io.sluice.broker.webhook.WebhookFailures;
import io.sluice.broker.write.LogPorts;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.store.Store;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.LogOptions;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * What all of a broker's event loops share. Every part is thread-safe.
 *
 * @param bytesInFlight of the writes that the node's brokers have accepted, and that are not done
 */
public record BrokerState(
        BrokerOptions options,
        CatalogStore catalog,
        Store store,
        OpenTopics topics,
        GroupCoordinator members,
        Readers readers,
        LogPorts ports,
        Removals removals,
        TransactionChecks checks,
        Directory<Requester> requesters,
        WebhookFailures webhookFailures,
        LeaseRouter leases,
        EndQueries endQueries,
        List<ScheduledTasks> tasks,
        BrokerStats stats,
        AtomicLong bytesInFlight)
        implements Closeable {

    /** Recovers the commit log, which blocks, and opens the queues that the catalog gives this broker. */
    public static BrokerState open(
            BrokerOptions options,
            CatalogStore catalog,
            LogDirectory directory,
            LogOptions log,
            Duration syncEvery,
            AtomicLong bytesInFlight)
            throws IOException {
        StoredTopics stored = new StoredTopics(options, catalog::current);
        Store store = new Store(
                directory, log, syncEvery, new Store.Topics(stored::queues, stored::retention, stored::destination));
        try {
            StoredTopics.checkCatalogCovers(store, catalog.current());
        } catch (IOException e) {
            store.close();
            throw e;
        }
        OpenTopics topics = catalog.follow(now -> new OpenTopics(options.name(), now));
        GroupCoordinator members = catalog.follow(now -> new GroupCoordinator(
                topics, now, store.broadcast().all().keySet(), store.clock(), GroupSettings.MEMBER_LIMIT));

        topics.listen(members);
        catalog.follow(now -> new DeletedTopics(store, now));
        catalog.follow(now -> new DeletedReaders(store, now));
        Readers readers = new Readers(catalog);
        readers.adopt(store.offsets(), topics, RequestContext.now(options.name(), ""));
        LogPorts ports = new LogPorts(store);
        Removals removals = new Removals(options, catalog, topics, ports, new Backlogs(store, readers));
        topics.listen(removals);

        TransactionChecks checks = new TransactionChecks(store, catalog::current, options.checks());
        BrokerStats stats = new BrokerStats();

        List<ScheduledTasks> tasks = List.of(
                new ScheduledTasks(
                        "record a subscription or remove a queue", List.of(readers::recordWaiting, removals::advance)),
                new ScheduledTasks(
                        "look after its groups",
                        List.of(
                                () -> stats.traffic().advance(catalog.current()),
                                () -> stats.timeline().advance(LocalDate.now(ZoneId.systemDefault())),
                                members::readmit,
                                new NameExpiry(store, catalog::current, members)::advance)),
                new ScheduledTasks(
                        "migrate retries, or account for skipped messages",
                        List.of(
                                new RetryMigration(store, topics, catalog::current)::advance,
                                new SelectorExpiry(store, topics, catalog::current, members, options.filterGrace())
                                        ::advance,
                                new StartRecorder(() -> new Skips(store, topics, catalog.current()))::advance)),
                new ScheduledTasks("check transactions", List.of(checks::advance)));
        return new BrokerState(
                options,
                catalog,
                store,
                topics,
                members,
                readers,
                ports,
                removals,
                checks,
                new Directory<>(),
                new WebhookFailures(),
                new LeaseRouter(),
                new EndQueries(),
                tasks,
                stats,
                bytesInFlight);
    }

    /** For an event loop that writes with no connection to hold back, and so must bound its writes itself. */
    public Writes openWrites(Context context) {
        return new Writes(ports.open(context), bytesInFlight, () -> {}, () -> {});
    }

    /** For an event loop that consumes by itself. Call it from the verticle that owns the context. */
    public ConsumerServices openConsumer(Context context) {
        return consumer(context, openWrites(context), fetcher(context));
    }

    /** Call it from the verticle that owns the context. */
    public Fetcher fetcher(Context context) {
        return new Fetcher(new QueueViews(store, catalog::current), stats, context);
    }

    public ConsumerServices consumer(Context context, Writes writes, Fetcher fetcher) {
        ConsumerOffsets offsets = new ConsumerOffsets(store, readers, writes);
        return new ConsumerServices(
                context,
                topics,
                new Groups(options.name(), catalog, readers, context),
                members,
                offsets,
                new Starts(store, offsets, fetcher),
                new Failures(topics, fetcher, writes, stats),
                fetcher);
    }

    public Sender sender(Admission admission, Writes writes, Recalls recalls) {
        return new Sender(topics, admission, writes, recalls, store.clock(), options, stats);
    }

    public Transactions transactions(
            Sender sender, Writes writes, Fetcher fetcher, UnaryOperator<Future<Optional<LogRecord>>> inOrder) {
        return new Transactions(
                store,
                topics,
                new StoredTopics(options, catalog::current)::destination,
                sender,
                writes,
                fetcher,
                inOrder);
    }

    /** Finishes what was submitted, and syncs it. */
    @Override
    public void close() throws IOException {
        tasks.forEach(ScheduledTasks::close);
        store.close();
    }
}
