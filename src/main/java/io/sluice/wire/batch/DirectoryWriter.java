package io.sluice.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/** Writes what {@link DirectoryReader} reads, into an array that grows. */
final class DirectoryWriter {
    private static final int MAX_NUMBER_BYTES = 10;

    private byte[] bytes = new byte[96];
    private int size;

    int size() {
        return size;
    }

    void cutBackTo(int earlierSize) {
        size = earlierSize;
    }

    void writeNumber(long value) {
        ensureCapacity(MAX_NUMBER_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    /** Returns its length in UTF-8. */
    int writeText(String text) {
        if (text.isEmpty()) {
            writeNumber(0);
            return 0;
        }
        return writeBytes(text.getBytes(UTF_8));
    }

    /** With their length, which it returns. */
    int writeBytes(byte[] content) {
        writeNumber(content.length);
        ensureCapacity(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
        return content.length;
    }

    ByteBuf copyTo(ByteBuf out) {
        return out.writeBytes(bytes, 0, size);
    }

    private void ensureCapacity(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }
}
