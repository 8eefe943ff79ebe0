package io.sluice.broker.api;

import java.util.function.Function;

/**
 * The broker's services for one client, on that client's event loop. A protocol gives each of its handlers only the
 * services that the handler uses. Unless a method says otherwise, it may throw as well as fail its future.
 *
 * @param client what operators are shown of it. The protocol fills it in.
 * @param pullConsumer for a client that assigns queues itself. Call it once at most.
 * @param onWritable to be run when the client takes what it is sent again
 * @param endWaits answers the requests that wait for a message, and refuses new leases
 * @param stop does that and refuses new sends, so that the server can stop
 */
public record BrokerSession(
        BrokerInfo info,
        Client client,
        TopicDirectory topics,
        Publisher publisher,
        TransactionService transactions,
        ReplyService replies,
        QueueBrowser browser,
        StreamService streams,
        LeaseService leases,
        Function<PullClient, PullConsumer> pullConsumer,
        Runnable onWritable,
        Runnable endWaits,
        Runnable stop) {}
