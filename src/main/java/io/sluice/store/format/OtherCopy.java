package io.sluice.store.format;

import java.io.IOException;

/** Another replica's copy of the log. It may be shorter or damaged, and its end may have diverged. */
public interface OtherCopy {
    /** Up to that many bytes from this position of a segment: fewer if its file ends sooner. May block. */
    byte[] read(long base, long position, int length) throws IOException;
}
