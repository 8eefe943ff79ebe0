package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import java.io.IOException;

/** Somewhere that objects of the archive can be read from. Any thread may use it; it may block. */
public interface ObjectSource {
    int MAX_READ_BYTES = 4 << 20;

    /** Fewer bytes at the object's end, and none past it. Throws {@link NoSuchFileException} if it is not there. */
    byte[] get(ObjectName name, long from, int length) throws IOException;

    /** The whole object. */
    default ObjectStore.Content contentOf(ObjectName name) {
        return () -> new ChunkStream(from -> get(name, from, MAX_READ_BYTES));
    }
}
