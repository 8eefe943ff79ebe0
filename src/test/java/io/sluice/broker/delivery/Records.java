package io.sluice.broker.delivery;

import io.sluice.model.Filter;
import io.sluice.store.log.Fetched;

/** Lets other packages' tests encode a read that they have made up. */
public final class Records {
    private Records() {}

    public static DeliverableRecords of(Fetched fetched, Filter filter, int messages) {
        return new DeliverableRecords(fetched, filter, new FetchLimits(messages, 1 << 20), Long.MAX_VALUE, null);
    }
}
