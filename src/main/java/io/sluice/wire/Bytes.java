package io.sluice.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.zip.CRC32C;

/** Varints, text and lists. No read trusts a length: it is first checked against the bytes that are there. */
public final class Bytes {
    private Bytes() {}

    /** Seven bits a byte, lowest first; the high bit says that more follow. A negative number takes ten bytes. */
    public static void writeVarlong(ByteBuf out, long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            out.writeByte((int) (rest & 0x7F) | 0x80);
            rest >>>= 7;
        }
        out.writeByte((int) rest);
    }

    public static long readVarlong(ByteBuf in) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && in.isReadable(); shift += 7) {
            byte next = in.readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw malformed("a number does not end");
    }

    /** Reads a varint that must be from 0 to {@link Integer#MAX_VALUE}. */
    public static int readCount(ByteBuf in) {
        return checkCount(readVarlong(in));
    }

    public static int checkCount(long value) {
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw malformed("a count is " + value);
        }
        return (int) value;
    }

    /** Reads the length of something that follows, or the number of things that take a byte or more each. */
    public static int readLength(ByteBuf in) {
        return checkLength(in, readCount(in));
    }

    public static int checkLength(ByteBuf in, int length) {
        return checkLength(in.readableBytes(), length);
    }

    public static int checkLength(int bytesLeft, int length) {
        if (length < 0 || length > bytesLeft) {
            throw malformed("a length is " + length + " with " + bytesLeft + " bytes left");
        }
        return length;
    }

    /** A varint length and UTF-8. Returns that length. */
    public static int writeText(ByteBuf out, String text) {
        int length = ByteBufUtil.utf8Bytes(text);
        writeVarlong(out, length);
        ByteBufUtil.reserveAndWriteUtf8(out, text, length);
        return length;
    }

    public static String readText(ByteBuf in) {
        return readText(in, readCount(in));
    }

    public static String readText(ByteBuf in, int length) {
        return in.readCharSequence(checkLength(in, length), UTF_8).toString();
    }

    public static <T> void writeList(ByteBuf out, Collection<T> items, BiConsumer<T, ByteBuf> writer) {
        writeVarlong(out, items.size());
        for (T item : items) {
            writer.accept(item, out);
        }
    }

    public static <T> List<T> readList(ByteBuf in, int maxSize, Function<ByteBuf, T> reader) {
        int size = readLength(in);
        if (size > maxSize) {
            throw malformed("a list has " + size + " items, over the limit of " + maxSize);
        }
        List<T> items = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            items.add(reader.apply(in));
        }
        return items;
    }

    public static int crc32c(ByteBuf buffer, int from, int length) {
        CRC32C crc = new CRC32C();
        if (buffer.hasArray()) {
            crc.update(buffer.array(), buffer.arrayOffset() + from, length);
        } else {
            crc.update(buffer.nioBuffer(from, length));
        }
        return (int) crc.getValue();
    }

    public static SluiceException malformed(String what) {
        return ErrorCode.INVALID_REQUEST.exception("Malformed data: " + what + ".");
    }
}
