package io.sluice.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One message in a batch's directory. Numbers are varints, and text is a varint length and UTF-8.
 *
 * <pre>
 * | body length | marks | tag | key | id | born time | flag | attempts | property count | name, value ... |
 * </pre>
 *
 * Marks is one byte. Its low three bits say how the producer compressed this one body, which is how RocketMQ's clients
 * do it. {@link #PACKED_ID} says that the id is upper-case hex, stored at two digits a byte. An empty tag or key is an
 * absent one.
 */
final class DirectoryEntry {
    static final int MIN_BYTES = 9;

    private static final int COMPRESSION_MASK = 0b0111;
    private static final int PACKED_ID = 0b1000;
    private static final int BYTES_PER_PROPERTY = 2;

    private DirectoryEntry() {}

    /** Throws, having written part of the entry, if the attributes are too large. */
    static void write(DirectoryWriter out, Attributes message, int bodyLength, Compression compression) {
        byte[] packedId = PackedId.pack(message.id());
        out.writeNumber(bodyLength);
        out.writeNumber(compression.number() | (packedId == null ? 0 : PACKED_ID));
        long size = out.writeText(message.tag() == null ? "" : message.tag());
        size += out.writeText(message.key() == null ? "" : message.key());
        size += packedId == null ? out.writeText(message.id()) : 2L * out.writeBytes(packedId);
        out.writeNumber(message.bornTimeMs());
        out.writeNumber(Integer.toUnsignedLong(message.flag()));
        out.writeNumber(message.attempts());
        out.writeNumber(message.properties().size());
        if (!message.properties().isEmpty()) {
            for (Map.Entry<String, String> property : message.properties().entrySet()) {
                size += out.writeText(property.getKey()) + BYTES_PER_PROPERTY;
                size += out.writeText(property.getValue());
            }
        }
        checkSize(size);
    }

    static Compression compression(int marks) {
        return Compression.ofNumber(marks & COMPRESSION_MASK);
    }

    /** Reads from the tag on. */
    static Attributes readAttributes(DirectoryReader in, int marks) {
        String tag = readOptional(in);
        String key = readOptional(in);
        String id = (marks & PACKED_ID) == 0 ? in.readText() : readPackedId(in);
        long bornTimeMs = in.readNumber();
        int flag = (int) in.readNumber();
        int attempts = in.readCount();
        return new Attributes(id, bornTimeMs, tag, key, readProperties(in), flag, attempts);
    }

    static @Nullable String readOptional(DirectoryReader in) {
        String text = in.readText();
        return text.isEmpty() ? null : text;
    }

    /** Skips from the tag on, and returns the attempts. */
    static int skipAttributes(DirectoryReader in) {
        skipTexts(in, 3);
        return skipAfterId(in);
    }

    /** Skips from the start of an entry. */
    static void skipToKey(DirectoryReader in) {
        in.readCount();
        in.readCount();
        in.skipText();
    }

    /** Returns the attempts. */
    static int skipAfterId(DirectoryReader in) {
        int attempts = skipNumbers(in);
        skipTexts(in, 2 * in.readLength());
        return attempts;
    }

    /** The bytes that {@link #write} stores for an id. */
    static byte[] storedId(String id) {
        byte[] packed = PackedId.pack(id);
        return packed == null ? id.getBytes(UTF_8) : packed;
    }

    /** Reads past a whole entry, and returns its body's length. */
    static int validate(DirectoryReader in) {
        int bodyLength = in.readCount();
        int marks = in.readCount();
        compression(marks);
        if ((marks & ~(COMPRESSION_MASK | PACKED_ID)) != 0) {
            throw Bytes.malformed("a message has the unknown marks " + marks);
        }
        long size = validateText(in, false);
        size += validateText(in, false);
        size += (marks & PACKED_ID) == 0 ? validateText(in, false) : 2L * in.skipText();
        skipNumbers(in);
        for (int left = in.readLength(); left > 0; left--) {
            int nameLength = validateText(in, true);
            in.noteName(nameLength);
            size += nameLength + BYTES_PER_PROPERTY;
            size += validateText(in, false);
        }
        checkSize(size);
        return bodyLength;
    }

    /** RocketMQ's clients split properties at U+0002, and a name from its value at U+0001. */
    private static int validateText(DirectoryReader in, boolean isName) {
        int length = in.skipText();
        int from = in.position() - length;
        byte[] bytes = in.array();
        boolean ascii = true;
        for (int i = from; i < from + length; i++) {
            byte next = bytes[i];
            if (next == 2 || (next == 1 && isName)) {
                throw ErrorCode.INVALID_MESSAGE.exception("A message's attributes may not contain U+000" + next + ".");
            }
            ascii &= next >= 0;
        }
        if (!ascii && !ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), from, length, UTF_8)) {
            throw ErrorCode.INVALID_MESSAGE.exception("A message's attributes must be UTF-8.");
        }
        return length;
    }

    private static void checkSize(long size) {
        if (size > Limits.MAX_ATTRIBUTE_BYTES) {
            throw ErrorCode.MESSAGE_TOO_LARGE.exception(
                    "The message's id, tag, key and properties take %s bytes, over the limit of %s."
                            .formatted(size, Limits.MAX_ATTRIBUTE_BYTES));
        }
    }

    private static String readPackedId(DirectoryReader in) {
        int length = in.skipText();
        return PackedId.unpack(in.array(), in.position() - length, length);
    }

    private static Map<String, String> readProperties(DirectoryReader in) {
        int count = in.readLength();
        if (count == 0) {
            return Map.of();
        }
        Map<String, String> properties = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            properties.put(in.readText(), in.readText());
        }
        return Collections.unmodifiableMap(properties);
    }

    private static void skipTexts(DirectoryReader in, int count) {
        for (int i = 0; i < count; i++) {
            in.skipText();
        }
    }

    /** Born time, flag and attempts, which it returns. */
    private static int skipNumbers(DirectoryReader in) {
        in.readNumber();
        in.readNumber();
        return in.readCount();
    }
}
