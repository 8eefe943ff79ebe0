package io.sluice.broker.api;

/**
 * The broker's services for one client, on that client's event loop. A protocol gives each of its handlers only the
 * services that the handler uses. Unless a method says otherwise, it may throw as well as fail its future.
 */
public interface BrokerSession {
    BrokerInfo info();

    /** What operators are shown of this client. The protocol fills it in. */
    Client client();

    TopicDirectory topics();

    Publisher publisher();

    TransactionService transactions();

    ReplyService replies();

    QueueBrowser browser();

    StreamService streams();

    LeaseService leases();

    /** For a client that assigns queues itself. Call it once at most. */
    PullConsumer pullConsumer(PullClient client);

    void onWritable();

    /** Answers the requests that wait, and refuses new sends and leases, so that the server can stop. */
    void stop();
}
