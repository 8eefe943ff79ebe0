package io.sluice.client.internal.produce;

import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;

/** Where an accepted send is waiting. */
interface SendHolder {
    /** Why its sends are delayed, if that is known. */
    @Nullable
    SluiceException blockedBy();

    /** The send has been failed from outside, by its deadline or by the client closing. */
    void onAbandoned(PendingSend send);
}
