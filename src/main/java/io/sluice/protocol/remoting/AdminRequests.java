package io.sluice.protocol.remoting;

import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** One role's admin requests. They are answered one at a time, so each holds its connection until it is done. */
public interface AdminRequests {
    /** As {@link Protocol#handle}. It gets every request that its role's clients do not send. */
    Future<Frame> handle(Frame request);
}
