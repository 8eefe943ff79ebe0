package io.sluice.store.index;

import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What a search needs of an index: a segment's, or an archived object's. */
public interface Searchable {
    /** Of the messages in this segment; {@link Long#MAX_VALUE} if it has none. */
    long oldestTimeMs();

    /** {@link Long#MIN_VALUE} if it has none. */
    long newestTimeMs();

    /** In the order of the log. */
    Rows<BatchRow> batches();

    /** The numbers of the batches that may have a message of the topic with this one of the {@code SearchTerms}. */
    BitSet batchesWith(long topicId, long term) throws IOException;

    /** The last batch that begins at or before the position. */
    default @Nullable BatchRow batchAround(long position) throws IOException {
        int after = batches().first(batch -> batch.position() > position);
        return after == 0 ? null : batches().get(after - 1);
    }
}
