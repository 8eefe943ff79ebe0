package io.sluice.store.index;

import java.io.IOException;

/** A page of an index does not match its checksum. */
public final class DamagedPageException extends IOException {
    private final long fileOffset;

    DamagedPageException(int page) {
        super("Index page " + page + " is damaged");
        fileOffset = (long) page * Pages.PAGE_BYTES;
    }

    long fileOffset() {
        return fileOffset;
    }
}
