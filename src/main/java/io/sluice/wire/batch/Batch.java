package io.sluice.wire.batch;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.wire.Bytes;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages for one queue, as their producer wrote them. The same bytes travel to the broker, into the log and on to
 * consumers, so the producer's checksum covers the whole way.
 *
 * <pre>
 * 0                    4         5             6       10                 14                    18
 * | CRC32C of the rest | version | compression | count | directory length | bodies' full length | directory | bodies |
 * </pre>
 *
 * The directory has a {@link DirectoryEntry} for each message, and is never compressed. The bodies lie end to end, and
 * are compressed together.
 *
 * @param bytes exactly one batch, from index 0; this view neither retains nor releases it
 */
public record Batch(ByteBuf bytes) {
    public static final int VERSION = 1;

    static final int CRC_AT = 0;
    static final int VERSION_AT = CRC_AT + Integer.BYTES;
    static final int COMPRESSION_AT = VERSION_AT + 1;
    static final int COUNT_AT = COMPRESSION_AT + 1;
    static final int DIRECTORY_LENGTH_AT = COUNT_AT + Integer.BYTES;
    static final int BODIES_LENGTH_AT = DIRECTORY_LENGTH_AT + Integer.BYTES;
    static final int DIRECTORY_AT = BODIES_LENGTH_AT + Integer.BYTES;

    /** The fewest bytes that a message adds to a batch. */
    public static final int MIN_MESSAGE_BYTES = DirectoryEntry.MIN_BYTES;

    /** Reads a varint length, and that many bytes as a slice. */
    public static Batch read(ByteBuf in) {
        return new Batch(in.readSlice(Bytes.readLength(in)));
    }

    public void write(ByteBuf out) {
        Bytes.writeVarlong(out, sizeBytes());
        out.writeBytes(bytes, 0, sizeBytes());
    }

    /** A cursor at the one message of a batch that a peer sent. Throws {@code DAMAGED} if it is anything else. */
    public BatchCursor only() {
        if (!matchesChecksum() || count() != 1) {
            throw ErrorCode.DAMAGED.exception("The batch is not one intact message.");
        }
        BatchCursor cursor = cursor();
        cursor.next();
        return cursor;
    }

    /** Null if no message is left. Throws {@code DAMAGED} if some are, and their bodies cannot be expanded. */
    public @Nullable Batch without(Predicate<Attributes> unwanted) {
        BatchBuilder rest = new BatchBuilder();
        for (BatchCursor message = cursor(); message.next(); ) {
            if (!unwanted.test(message.attributes())) {
                rest.add(message.attributes(), message.storedBody(), message.bodyCompression());
            }
        }
        return rest.count() == count() ? this : rest.count() == 0 ? null : rest.buildOnHeap(compression());
    }

    /** The same messages on the heap, without the batch's own compression. It may throw {@code DAMAGED}. */
    public Batch expanded() {
        return withBodies(expandBodies(), Compression.NONE);
    }

    /** For a batch without compression: a compressed copy on the heap, or this if that would be no smaller. */
    public Batch compressed(Compression compression) {
        if (compression == Compression.NONE) {
            return this;
        }
        byte[] bodies = Compressors.compress(compression, ByteBufUtil.getBytes(storedBodies()));
        return bodies.length < bodiesLength() ? withBodies(bodies, compression) : this;
    }

    /** Writes the checksum of bytes that are otherwise complete. */
    static Batch seal(ByteBuf bytes) {
        return new Batch(bytes.setInt(CRC_AT, computeChecksum(bytes)));
    }

    private Batch withBodies(byte[] bodies, Compression compression) {
        ByteBuf copy =
                Unpooled.wrappedBuffer(new byte[bodiesAt() + bodies.length]).clear();
        return seal(
                copy.writeBytes(bytes, 0, bodiesAt()).writeBytes(bodies).setByte(COMPRESSION_AT, compression.number()));
    }

    byte[] expandBodies() {
        byte[] plain = Compressors.expand(compression(), storedBodies(), bodiesLength());
        if (plain.length != bodiesLength()) {
            throw ErrorCode.DAMAGED.exception("The producer's compressed bodies end early.");
        }
        return plain;
    }

    public int sizeBytes() {
        return bytes.writerIndex();
    }

    public int count() {
        return bytes.getInt(COUNT_AT);
    }

    public Compression compression() {
        return Compression.ofNumber(bytes.getByte(COMPRESSION_AT));
    }

    /** All the bodies, end to end and under the batch's compression. */
    public ByteBuf storedBodies() {
        return bytes.slice(bodiesAt(), sizeBytes() - bodiesAt());
    }

    /** Whether reading a body may need anything expanded. */
    public boolean hasCompression() {
        boolean found = compression() != Compression.NONE;
        for (BatchCursor message = cursor(); !found && message.next(); ) {
            found = message.bodyCompression() != Compression.NONE;
        }
        return found;
    }

    /** The checksum as the producer wrote it. */
    public int checksum() {
        return bytes.getInt(CRC_AT);
    }

    public boolean matchesChecksum() {
        return sizeBytes() >= DIRECTORY_AT && checksum() == computeChecksum(bytes);
    }

    /** A cursor that stands before the first message. */
    public BatchCursor cursor() {
        return new BatchCursor(this);
    }

    /**
     * Checks everything that readers rely on, short of expanding compressed bodies.
     *
     * @return whether a message has a priority or a lite topic, which saves most sends a second pass to find that out
     */
    public boolean validate(int maxBodyBytes) {
        if (!matchesChecksum()) {
            throw ErrorCode.DAMAGED.exception("The batch does not match its checksum.");
        }
        if (bytes.getByte(VERSION_AT) != VERSION) {
            throw ErrorCode.UNSUPPORTED.exception(
                    "Batches of version " + bytes.getByte(VERSION_AT) + " are not supported.");
        }
        if (directoryLength() < 0 || directoryLength() > sizeBytes() - DIRECTORY_AT || bodiesLength() < 0) {
            throw Bytes.malformed("a batch's lengths do not fit it");
        }
        checkSize(count(), Math.max(sizeBytes(), (long) DIRECTORY_AT + directoryLength() + bodiesLength()));
        DirectoryReader directory = directory();
        long total = 0;
        for (int i = 0; i < count(); i++) {
            total += checkBodySize(DirectoryEntry.validate(directory), maxBodyBytes);
        }
        boolean plain = compression() == Compression.NONE;
        if (directory.hasMore() || total != bodiesLength() || (plain && total != sizeBytes() - bodiesAt())) {
            throw Bytes.malformed("a batch's directory does not match its contents");
        }
        return directory.hasTypedName();
    }

    /** Returns the size, or throws {@code MESSAGE_TOO_LARGE}. */
    public static int checkBodySize(int bodyBytes, int maxBodyBytes) {
        if (bodyBytes > maxBodyBytes) {
            throw ErrorCode.MESSAGE_TOO_LARGE.exception(
                    "The body has %s bytes, over the limit of %s (maxMessageSize=%s)."
                            .formatted(bodyBytes, Text.bytes(maxBodyBytes), maxBodyBytes));
        }
        return bodyBytes;
    }

    static void checkSize(int count, long sizeBytes) {
        if (count < 1 || count > Limits.MAX_BATCH_MESSAGES || sizeBytes > Limits.MAX_BATCH_BYTES) {
            throw new SluiceException(
                    count < 1 ? ErrorCode.INVALID_MESSAGE : ErrorCode.MESSAGE_TOO_LARGE,
                    "The batch has %s messages in %s bytes. It must have 1 to %s, in at most %s."
                            .formatted(count, sizeBytes, Limits.MAX_BATCH_MESSAGES, Limits.MAX_BATCH_BYTES));
        }
    }

    public int version() {
        return bytes.getUnsignedByte(VERSION_AT);
    }

    static int computeChecksum(ByteBuf bytes) {
        return Bytes.crc32c(bytes, VERSION_AT, bytes.writerIndex() - VERSION_AT);
    }

    DirectoryReader directory() {
        return new DirectoryReader(
                bytes, DIRECTORY_AT, Bytes.checkLength(sizeBytes() - DIRECTORY_AT, directoryLength()));
    }

    int bodiesAt() {
        return DIRECTORY_AT + directoryLength();
    }

    /** The length of all the bodies, without the batch's own compression. */
    public int bodiesLength() {
        return bytes.getInt(BODIES_LENGTH_AT);
    }

    private int directoryLength() {
        return bytes.getInt(DIRECTORY_LENGTH_AT);
    }
}
