package io.sluice.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.sluice.model.Attributes;
import io.sluice.wire.Bytes;
import java.util.Arrays;

/**
 * Reads a batch's directory as {@link Bytes} would, but from an array. A message has many parts of a byte or two,
 * and a slice of pooled memory checks at each byte that it is still alive.
 */
final class DirectoryReader {
    private static final byte[] PRIORITY = Attributes.PRIORITY.getBytes(UTF_8);
    private static final byte[] LITE_TOPIC = Attributes.LITE_TOPIC.getBytes(UTF_8);

    private final byte[] bytes;
    private final int end;
    private int at;
    private boolean hasTypedName;

    DirectoryReader(ByteBuf from, int index, int length) {
        bytes = from.hasArray() ? from.array() : ByteBufUtil.getBytes(from, index, length);
        at = from.hasArray() ? from.arrayOffset() + index : 0;
        end = at + length;
    }

    private DirectoryReader(byte[] bytes, int at, int end) {
        this.bytes = bytes;
        this.at = at;
        this.end = end;
    }

    /** Another reader of the same bytes. It changes nothing here, so any thread may call it. */
    DirectoryReader copyAt(int position) {
        return new DirectoryReader(bytes, position, end);
    }

    /** The array that {@link #position} is in, for those who scan a text in place. */
    byte[] array() {
        return bytes;
    }

    int position() {
        return at;
    }

    DirectoryReader moveTo(int position) {
        at = position;
        return this;
    }

    boolean hasMore() {
        return at < end;
    }

    long readNumber() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
            byte next = bytes[at++];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw Bytes.malformed("a number does not end");
    }

    int readCount() {
        return at < end && bytes[at] >= 0 ? bytes[at++] : Bytes.checkCount(readNumber());
    }

    /** Of something that follows, or the number of things that take a byte or more each. */
    int readLength() {
        int length = readCount();
        return Bytes.checkLength(end - at, length);
    }

    /** Returns its length. Its bytes lie just before the new position. */
    int skipText() {
        int length = readLength();
        at += length;
        return length;
    }

    String readText() {
        int length = skipText();
        return length == 0 ? "" : new String(bytes, at - length, length, UTF_8);
    }

    /** Call it just after skipping a property's name. */
    void noteName(int length) {
        hasTypedName |= follows(PRIORITY, length) || follows(LITE_TOPIC, length);
    }

    /** Whether a name that was noted is that of a priority or of a lite topic. */
    boolean hasTypedName() {
        return hasTypedName;
    }

    private boolean follows(byte[] text, int length) {
        return length == text.length && Arrays.equals(bytes, at - length, at, text, 0, length);
    }
}
