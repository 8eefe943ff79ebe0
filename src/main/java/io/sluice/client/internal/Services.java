package io.sluice.client.internal;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.client.internal.request.PendingRequests;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.ProducerRegistration;
import io.sluice.client.internal.retry.RetryExecutor;
import io.sluice.client.internal.route.Routes;
import io.sluice.client.internal.route.TopicCreator;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.internal.transaction.Checkers;
import io.sluice.client.internal.transaction.TransactionRouter;

/** What all of a client's producers share, besides their plain sends. */
record Services(
        RetryExecutor errands,
        BrokerLinks links,
        TransactionRouter placer,
        Checkers checkers,
        PendingRequests requests,
        Namespace namespace,
        Tracing tracing) {
    static Services create(
            Loop loop,
            Network network,
            Routes routes,
            TopicCreator creator,
            RetryExecutor errands,
            Namespace namespace,
            Tracing tracing) {
        BrokerLinks links = new BrokerLinks(network, routes);
        ProducerRegistration attendance = new ProducerRegistration(loop, links);
        return new Services(
                errands,
                links,
                new TransactionRouter(routes, creator),
                new Checkers(loop, errands, links, attendance, tracing),
                new PendingRequests(loop, links, attendance),
                namespace,
                tracing);
    }
}
