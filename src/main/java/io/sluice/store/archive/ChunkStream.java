package io.sluice.store.archive;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream of bytes that are fetched a chunk at a time. */
public class ChunkStream extends InputStream {
    public interface Chunks {
        /** The bytes from that place in the stream on; none at its end. It is asked in order. */
        byte[] next(long from) throws IOException;
    }

    private final Chunks chunks;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private long fetched;

    public ChunkStream(Chunks chunks) {
        this.chunks = chunks;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, at, count);
        return count;
    }

    private boolean hasMore() throws IOException {
        if (!chunk.hasRemaining()) {
            chunk = ByteBuffer.wrap(chunks.next(fetched));
            fetched += chunk.remaining();
        }
        return chunk.hasRemaining();
    }
}
