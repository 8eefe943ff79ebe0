package io.sluice.store.index;

import io.sluice.store.format.Held;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What a search needs of a segment's index, in memory or sealed. */
public interface Searchable {
    /** Of the messages in this segment; {@link Long#MAX_VALUE} if it has none. */
    long oldestTimeMs();

    /** {@link Long#MIN_VALUE} if it has none. */
    long newestTimeMs();

    /** In the order of the log. */
    Rows<BatchRow> batches();

    /** The first held message with this key or a higher one. */
    @Nullable
    Held heldFrom(Held.Key key) throws IOException;

    /** The numbers of the batches that may have a message of the topic with this one of the {@code SearchTerms}. */
    BitSet batchesWith(long topicId, long term) throws IOException;
}
