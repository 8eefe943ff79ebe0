package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.Client;
import io.sluice.catalog.RequestContext;
import io.sluice.wire.frame.Connection;

/** How the audit log names whoever sends an admin request. */
final class Tool {
    static final String ACTOR = "mqadmin";

    private Tool() {}

    static RequestContext causedBy(Connection connection) {
        return RequestContext.now(
                RequestContext.actor(connection.user(), ACTOR),
                Client.addressOf(connection.remoteAddress()).toString());
    }
}
