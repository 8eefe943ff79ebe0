package io.sluice.broker.api;

import io.sluice.catalog.RequestContext;
import io.sluice.security.SecurityContext;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One client of a broker, such as a connection. Call everything here on its event loop, unless a method says more. */
public interface CallerContext {
    Context context();

    /** From any thread. */
    InetSocketAddress address();

    SecurityContext principal();

    /** The user that it has proved to be, if any. From any thread. */
    @Nullable
    String user();

    /** Whether a replica passes its requests on. It may then have a connection of its own too. From any thread. */
    default boolean isForwarded() {
        return false;
    }

    /** Stops reading its requests until as many calls to {@link #resume}. */
    void hold();

    void resume();

    /** Makes its later requests wait for this step. */
    default <T> Future<T> holdUntil(Future<T> step) {
        if (!step.isComplete()) {
            hold();
            // On a later turn, so that whatever the caller chains to the step comes first.
            step.onComplete(done -> context().runOnContext(later -> resume()));
        }
        return step;
    }

    /** Whether it takes what it is sent. When this becomes true, call {@link BrokerSession#onWritable}. */
    boolean isWritable();

    boolean isOpen();

    Future<Void> closed();

    /** Names this client as the cause of a change. */
    default RequestContext causedBy(String actor) {
        return RequestContext.now(
                RequestContext.actor(user(), actor), Client.addressOf(address()).toString());
    }
}
