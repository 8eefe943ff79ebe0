package io.sluice.broker.session;

import io.sluice.broker.BrokerState;
import io.sluice.broker.api.BrokerInfo;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.api.PassedReply;
import io.sluice.broker.api.PullConsumer;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.lease.ShareConsumer;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.LocalMaster;
import io.sluice.broker.pull.PullFailures;
import io.sluice.broker.pull.PullMembers;
import io.sluice.broker.pull.PullOffsets;
import io.sluice.broker.pull.PullStarts;
import io.sluice.broker.pull.Pulls;
import io.sluice.broker.reply.Replies;
import io.sluice.broker.send.Admission;
import io.sluice.broker.send.Recalls;
import io.sluice.broker.send.Sender;
import io.sluice.broker.stream.StreamMembers;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.transaction.ProducerTransactions;
import io.sluice.broker.transaction.Transactions;
import io.sluice.broker.write.LogPort;
import io.sluice.broker.write.Writes;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/** Wires the services of the broker in this process for the clients of one event loop. */
public final class BrokerLoop implements SessionFactory {
    private static final int MAX_READS_PER_CLIENT = 4;

    private final BrokerState broker;
    private final RouteTable routes;
    private final LogPort log;
    private final Fetcher fetcher;

    /** Call it from the verticle that owns the context. */
    public static BrokerLoop of(LocalMaster master, RouteTable routes, Context context) {
        return master.serviceOn(context, BrokerLoop.class, () -> new BrokerLoop(master.broker(), routes, context));
    }

    private BrokerLoop(BrokerState broker, RouteTable routes, Context context) {
        this.broker = broker;
        this.routes = routes;
        this.log = broker.ports().open(context);
        this.fetcher = broker.fetcher(context);
    }

    @Override
    public BrokerSession connect(CallerContext caller, String listener) {
        BrokerOptions options = broker.options();
        Context context = caller.context();
        Client client = broker.stats().clients().add(caller);
        Writes writes = new Writes(log, broker.bytesInFlight(), caller::hold, caller::resume);
        Topics topics = new Topics(broker.topics(), broker.catalog(), routes.forListener(listener), caller);
        Sender sender = broker.sender(
                Admission.of(caller, client), writes, new Recalls(broker.store(), writes, fetcher, caller::holdUntil));
        Transactions transactions = broker.transactions(sender, writes, fetcher, caller::holdUntil);
        ConsumerServices consumer = broker.consumer(context, writes, fetcher);
        // However many queues wake for a client that has stopped reading, it holds a few responses and no more.
        Turns turns = new Turns(() -> caller.isWritable() ? MAX_READS_PER_CLIENT : 0);
        HeapBudget.Account heap = broker.members().budget().open();
        LongPolls polls = new LongPolls(fetcher, heap);
        ShareConsumer leases = new ShareConsumer(broker.leases(), caller, turns, heap);
        Runnable endWaits = () -> {
            leases.stop();
            polls.end();
        };
        Runnable stop = () -> {
            sender.stop();
            endWaits.run();
        };
        caller.closed().onComplete(done -> {
            endWaits.run();
            heap.close();
            log.flush();
        });
        return new BrokerSession(
                new BrokerInfo(
                        options.cluster(),
                        options.name(),
                        options.maxMessageBytes(),
                        options.delayLevels(),
                        broker.store().clock()),
                client,
                topics,
                sender,
                new ProducerTransactions(caller, transactions, broker.checks().producers()),
                new Replies(
                        caller, broker.requesters(), options.maxMessageBytes(), reply -> offerToOthers(reply, context)),
                new Browser(
                        caller,
                        topics,
                        broker.store(),
                        broker.catalog()::current,
                        consumer,
                        broker.stats().traffic()),
                new StreamMembers(caller, client, consumer, turns, leases),
                leases,
                protocol -> {
                    PullMembers members = new PullMembers(
                            caller,
                            protocol,
                            topics,
                            consumer,
                            heap,
                            broker.leases().from(context));
                    PullStarts starts =
                            new PullStarts(caller, protocol.isSideChannel(), consumer, members, broker.endQueries());
                    PullOffsets offsets = new PullOffsets(caller, topics, consumer, members, starts);
                    Pulls pulls = new Pulls(caller, topics, consumer, members, starts, offsets, polls, turns);
                    return new PullConsumer(
                            members, offsets, pulls, new PullFailures(caller, topics, consumer, sender));
                },
                turns::start,
                endWaits,
                stop);
    }

    /** A replier picks any broker, and one of RocketMQ's requesters is connected only to those that it uses. */
    private Future<Void> offerToOthers(PassedReply reply, Context context) {
        SluiceException gone = ErrorCode.NO_SUCH_CLIENT.exception(
                "The requester " + Text.quote(reply.to()) + " is not connected to any broker.");
        List<Future<Void>> offers = routes.liveBrokers().stream()
                .filter(other -> !other.name().equals(broker.options().name()))
                .flatMap(other -> Stream.ofNullable(routes.serving().findMaster(other.name())))
                .map(other -> BrokerCall.PASS_REPLY
                        .send(BusAddress.of(BusAddress.Service.BROKERS, other), reply, context)
                        .expecting(PassedReply.Outcome::taken)
                        .<Void>mapEmpty())
                .toList();
        return offers.isEmpty()
                ? Future.failedFuture(gone)
                : Future.any(offers).<Void>mapEmpty().recover(failure -> Future.failedFuture(gone));
    }
}
