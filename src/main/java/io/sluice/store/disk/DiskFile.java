package io.sluice.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. One thread may sync it while another writes. */
public interface DiskFile extends Closeable {
    long size() throws IOException;

    /** Fills the buffer, or as much of it as the file has from there on. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all of the buffer. If this throws, any part of it may have been written. */
    void write(ByteBuffer from, long position) throws IOException;

    void truncate(long size) throws IOException;

    /** If this throws, what was unsynced may never reach the disk, even if a later sync succeeds. */
    void sync() throws IOException;
}
