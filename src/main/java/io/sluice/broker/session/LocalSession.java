package io.sluice.broker.session;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.BrokerInfo;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.Publisher;
import io.sluice.broker.api.PullClient;
import io.sluice.broker.api.PullConsumer;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.ReplyService;
import io.sluice.broker.api.StreamService;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.broker.api.TransactionService;
import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.fetch.ReadTurns;
import io.sluice.broker.fetch.ReaderBudget;
import io.sluice.broker.lease.ShareConsumer;
import io.sluice.broker.pull.PullFailures;
import io.sluice.broker.pull.PullMembers;
import io.sluice.broker.pull.PullOffsets;
import io.sluice.broker.pull.PullStarts;
import io.sluice.broker.pull.Pulls;
import io.sluice.broker.recall.Recalls;
import io.sluice.broker.reply.Replies;
import io.sluice.broker.send.Admission;
import io.sluice.broker.send.Sender;
import io.sluice.broker.stream.StreamMembers;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.transaction.ProducerTransactions;
import io.sluice.broker.transaction.Transactions;
import io.sluice.broker.write.Writes;
import io.sluice.cluster.RouteTable;

/** Wires the services of the broker in this process for one client. Those without state are made when asked for. */
final class LocalSession implements BrokerSession {
    private final BrokerState broker;
    private final RouteTable routes;
    private final CallerContext caller;
    private final Writes writes;
    private final Client client;
    private final Topics topics;
    private final Sender sender;
    private final ConsumerServices consumer;
    private final ReadTurns turns;
    private final ReaderBudget.Account heap;
    private final LongPolls polls;
    private final ShareConsumer leases;

    LocalSession(BrokerState broker, RouteTable routes, CallerContext caller, Writes writes, Fetcher fetcher) {
        this.broker = broker;
        this.routes = routes;
        this.caller = caller;
        this.writes = writes;
        this.client = broker.stats().clients().add(caller);
        this.topics = new Topics(broker.topics(), broker.catalog(), routes, caller);
        Recalls recalls = new Recalls(broker.store(), writes, fetcher, caller::holdUntil);
        this.sender = new Sender(
                broker.topics(),
                Admission.of(caller),
                writes,
                recalls,
                broker.store().clock(),
                broker.options(),
                broker.stats());
        this.consumer = broker.consumer(caller.context(), writes, fetcher);
        this.turns = new ReadTurns(caller::isWritable);
        this.heap = broker.members().budget().open();
        this.polls = new LongPolls(caller.context().owner(), fetcher, heap);
        this.leases = new ShareConsumer(broker.leases().from(caller.context()), caller, turns);
        caller.closed().onComplete(done -> {
            stopWaiting();
            heap.close();
        });
    }

    @Override
    public BrokerInfo info() {
        BrokerOptions options = broker.options();
        return new BrokerInfo(
                options.cluster(),
                options.name(),
                options.maxMessageBytes(),
                options.delayLevels(),
                broker.store().clock());
    }

    @Override
    public Client client() {
        return client;
    }

    @Override
    public TopicDirectory topics() {
        return topics;
    }

    @Override
    public Publisher publisher() {
        return sender;
    }

    @Override
    public TransactionService transactions() {
        Transactions transactions = broker.transactions(sender, writes, consumer.fetcher(), caller::holdUntil);
        return new ProducerTransactions(
                caller, broker.topics(), sender, transactions, broker.checks().producers());
    }

    @Override
    public ReplyService replies() {
        ReplyForwarder forwarder = new ReplyForwarder(broker.options().name(), routes, caller.context());
        return new Replies(caller, broker.requesters(), broker.options().maxMessageBytes(), forwarder::offerToOthers);
    }

    @Override
    public QueueBrowser browser() {
        return new Browser(caller, topics, broker.store(), broker.catalog()::current, consumer);
    }

    @Override
    public StreamService streams() {
        return new StreamMembers(caller, client, consumer, turns, leases);
    }

    @Override
    public LeaseService leases() {
        return leases;
    }

    @Override
    public PullConsumer pullConsumer(PullClient protocol) {
        PullMembers members = new PullMembers(
                caller, protocol, topics, consumer, heap, broker.leases().from(caller.context()));
        PullStarts starts = new PullStarts(caller, protocol.isSideChannel(), consumer, members, broker.endQueries());
        PullOffsets offsets = new PullOffsets(caller, topics, consumer, members, starts);
        PullFailures failures = new PullFailures(caller, consumer, sender);
        return new PullConsumer(
                members,
                offsets,
                new Pulls(caller, topics, consumer, members, starts, offsets, failures, polls, turns));
    }

    @Override
    public void onWritable() {
        turns.start();
    }

    @Override
    public void stop() {
        sender.stop();
        stopWaiting();
    }

    private void stopWaiting() {
        leases.stop();
        polls.end();
    }
}
