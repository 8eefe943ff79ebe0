package io.sluice.broker.gateway;

import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.Gateway;

/** A link as its owner sees it. */
interface OwnedLink extends BrokerLink {
    void describe(Gateway.Description client);

    void close();

    /** As {@link #close}, when its master will answer no more. */
    default void abandon() {
        close();
    }
}
