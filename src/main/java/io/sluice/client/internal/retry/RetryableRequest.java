package io.sluice.client.internal.retry;

import io.sluice.model.SluiceException;
import io.vertx.core.Future;

/** A request to a broker that is safe to repeat. Its methods are called on the client's event loop. */
public interface RetryableRequest<T> {
    /** It may also throw. */
    Future<T> attempt();

    default boolean mayRepeatAfter(SluiceException failure) {
        return failure.code().isTemporary();
    }

    /**
     * The failure that the application gets when the request ends for this reason. An attempt may still be in flight.
     */
    default SluiceException explain(SluiceException reason) {
        return reason;
    }

    /** What it keeps in memory, besides its objects. */
    default long sizeBytes() {
        return 0;
    }

    /** Called when the request has ended in any way. No attempt may be sent after this. */
    default void onEnd() {}
}
