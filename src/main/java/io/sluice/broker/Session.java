package io.sluice.broker;

import io.sluice.broker.client.Client;
import io.sluice.broker.delivery.CursorServices;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.ReadTurns;
import io.sluice.broker.fetch.ReaderBudget;
import io.sluice.broker.find.Finder;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.Starts;
import io.sluice.broker.lease.ShareConsumer;
import io.sluice.broker.recall.Recalls;
import io.sluice.broker.reply.Replies;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.retry.RetryRelay;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.transaction.Transactions;
import io.sluice.catalog.RequestContext;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import java.net.InetSocketAddress;

/**
 * The broker's features as one connection may use them, on that connection's event loop. This is all that a protocol is
 * given, and it hands each of its parts only what that part uses.
 *
 * @param brokerAddress as it is advertised
 * @param isVipChannel whether the connection came to the port that RocketMQ's clients use beside the usual one
 */
public record Session(
        Context context,
        BrokerOptions options,
        Connection connection,
        SecurityContext visitor,
        Client client,
        InetSocketAddress brokerAddress,
        boolean isVipChannel,
        Topics topics,
        Sender sender,
        Fetcher fetcher,
        Finder finder,
        ReadTurns turns,
        ReaderBudget waiting,
        ShareConsumer borrower,
        Groups groups,
        GroupCoordinator members,
        ConsumerOffsets progress,
        Failures failures,
        CursorServices cursors,
        Starts starts,
        RetryRelay relay,
        Transactions transactions,
        Recalls recalls,
        Replies replies) {

    /** Names this connection's client as the cause of a change. */
    public static RequestContext causedBy(Connection connection, String actor) {
        return RequestContext.now(
                RequestContext.actor(connection.user(), actor),
                Client.addressOf(connection.remoteAddress()).toString());
    }
}
