package io.sluice.wire.server;

import io.sluice.model.SluiceException;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/** One protocol's requests on one connection. Everything here runs on that connection's event loop. */
public interface Protocol {
    /** Works out the response. It may throw, and must be done with the request's body when it returns. */
    Future<Frame> handle(Frame request);

    /** The response that reports this failure. */
    Frame refuse(Frame request, SluiceException failure);

    /** The client has answered a request of the server's. The body is valid only during the call. */
    default void onResponse(Frame response) {}

    default void onWritable() {}

    /** Twice a second. */
    default void onTick() {}

    /** The server is stopping, and waits for every response, so requests that are held must be answered now. */
    default void onStopping() {}

    default void onClose() {}
}
