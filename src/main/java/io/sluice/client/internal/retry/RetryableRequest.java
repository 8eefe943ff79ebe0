package io.sluice.client.internal.retry;

import io.sluice.model.SluiceException;
import io.vertx.core.Future;

/** Something to get done at a broker. Trying it again must do no harm. Its methods are called on the loop. */
public interface RetryableRequest<T> {
    /** It may also throw. */
    Future<T> attempt();

    default boolean mayRepeatAfter(SluiceException failure) {
        return failure.code().isTemporary();
    }

    /** What the application is told, when it ends for this reason. An attempt may still be under way. */
    default SluiceException explain(SluiceException reason) {
        return reason;
    }

    /** What it keeps in memory, besides its objects. */
    default long sizeBytes() {
        return 0;
    }

    /** However it has ended. An attempt that has not left yet must not leave now. */
    default void onEnd() {}
}
