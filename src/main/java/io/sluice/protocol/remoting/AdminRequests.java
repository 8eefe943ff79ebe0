package io.sluice.protocol.remoting;

import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** One role's admin requests. Most are answered one at a time, and hold their connection until they are done. */
public interface AdminRequests {
    /** As {@link Protocol#handle}. It gets every request that its role's clients do not send. */
    Future<Frame> handle(Frame request);
}
