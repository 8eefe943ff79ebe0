package io.sluice.client.internal;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.request.PendingRequests;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.RetryExecutor;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.internal.transaction.Checkers;
import io.sluice.client.internal.transaction.TransactionRouter;

/** The parts that all of a client's producers share for transactions, recalls, requests and replies. */
public record Services(
        Loop loop,
        RetryExecutor executor,
        BrokerLinks links,
        TransactionRouter router,
        Checkers checkers,
        PendingRequests requests,
        Namespace namespace,
        Tracing tracing) {}
