package io.sluice.broker.api;

import io.sluice.wire.Language;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Every broker of the cluster, for the clients of one event loop that reach them all through this node. */
public interface Gateway {
    /** One client's links. They close when it does. */
    interface Links {
        /** Throws {@code UNAVAILABLE} if the broker has no master now. */
        BrokerLink to(String broker);

        /** Fails the calls to masters that have been replaced, which would else wait for their timeouts. */
        void dropStale();

        /** Tells the brokers that it has a link to, now or later. */
        void describe(Description client);
    }

    /**
     * What a client has said of itself.
     *
     * @param release of its library
     * @param producerGroups it is asked about their transactions
     */
    record Description(
            String id,
            Language language,
            String release,
            List<String> producerGroups,
            Map<String, Client.Reading> consumerGroups) {}

    /** {@code checker} gets the questions about the client's transactions, with their broker, on its event loop. */
    Links connect(CallerContext caller, Description client, BiConsumer<String, TransactionService.Check> checker);
}
