package io.sluice.broker.api;

import io.sluice.catalog.GroupSettings;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Consumption;
import io.sluice.wire.batch.StoredBatch;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hears what the broker decides for one {@link StreamSubscription}, on its client's event loop. */
public interface StreamListener {
    /** Encoded batches. The broker calls one of the two methods that return nothing, once. */
    interface Push {
        int bytes();

        /** The credit that it uses up. */
        int costBytes();

        void send();

        void discard();
    }

    /** Comes before the first grant, and at each change. */
    void onConfig(long version, GroupSettings.Mode mode, SubscriptionSettings settings, Set<Integer> pausedQueues);

    void onGrant(int queue, long token, long offset);

    /** The member is to commit and release the queue within {@link Consumption#MAX_REVOKE_MS}, or its own time. */
    void onRevoke(int queue, long token);

    /** It has left, or with a reason the broker has ended it. */
    void onEnded(@Nullable SluiceException reason);

    /**
     * Encodes a queue's batches up to {@code nextOffset}, on any thread.
     *
     * @param mayRetain whether the result may keep the batches' memory instead of copying them
     */
    Push encode(int queue, long token, long nextOffset, List<StoredBatch> batches, boolean mayRetain);
}
