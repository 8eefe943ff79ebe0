package io.sluice.store.index;

import io.sluice.store.format.Held;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A segment's index, in memory or sealed. */
public interface SegmentIndex extends Searchable {
    /** The first held message with this key or a higher one. */
    @Nullable
    Held heldFrom(Held.Key key) throws IOException;
}
