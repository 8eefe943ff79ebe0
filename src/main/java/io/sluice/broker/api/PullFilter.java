package io.sluice.broker.api;

import io.sluice.model.Filter;
import org.jspecify.annotations.Nullable;

/** The filter of one pull, which may be replaced while the pull waits. */
public interface PullFilter {
    /** Null if nothing may be read for this pull: its filter is not known yet, or has been replaced. */
    @Nullable
    Filter current();

    /** Whether the client may have changed it without saying so, so that a pull that has waited must get nothing. */
    boolean mayBeStaleAfterWaiting();

    /** Of its expression, which counts towards the memory that waiting pulls may hold. */
    int length();
}
