package io.sluice.protocol;

import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;

/**
 * A client's connection to a broker, and the port that it came to.
 *
 * @param listener empty for {@code listenPort}
 * @param isForwarded whether another node has made this connection for the client
 */
record ClientOrigin(
        Connection connection,
        SecurityContext principal,
        Context context,
        String listener,
        boolean isVipChannel,
        boolean isForwarded) {}
