package io.sluice.cluster.raft;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Reads a segment of Ratis's log before Ratis does. Left alone, Ratis refuses to start on a torn tail, or, told to go
 * on, drops everything after one flipped bit. A segment is:
 *
 * <pre>
 * | "RaftLog1" | entry | entry | ... | zeros |         entry: | varint length | protobuf | CRC32C of both |
 * </pre>
 */
final class SegmentCheck {
    private static final byte[] HEADER = "RaftLog1".getBytes(StandardCharsets.US_ASCII);
    private static final int NO_ENTRY = -1;

    /** Every entry begins with its term. Testing for that spares most checksums in the search past damage. */
    private static final int TERM_TAG = 8;

    private final ByteBuf bytes;

    private SegmentCheck(byte[] content) {
        this.bytes = Unpooled.wrappedBuffer(content);
    }

    /** Returns whether nothing is lost. A tail is torn only in the open segment, and if no valid entry follows. */
    static boolean recover(Disk disk, Path segment, boolean open, Consumer<Damage> damage) throws IOException {
        SegmentCheck check = new SegmentCheck(disk.readAll(segment));
        int validEnd = check.validEnd();
        int writtenEnd = check.writtenEnd();
        if (writtenEnd <= validEnd) {
            return true;
        }
        int length = writtenEnd - validEnd;
        if (!open || IntStream.range(validEnd + 1, writtenEnd).anyMatch(at -> check.entryEnd(at) != NO_ENTRY)) {
            String consequence = "This voter's log is replaced from the other voters.";
            damage.accept(new Damage(Damage.Kind.REDUNDANT, segment, validEnd, length, consequence));
            return false;
        }
        damage.accept(new Damage(Damage.Kind.TORN_TAIL, segment, validEnd, length, "They are left out."));
        try (DiskFile file = disk.openToWrite(segment)) {
            file.truncate(validEnd);
            file.sync();
        }
        return true;
    }

    private int validEnd() {
        if (bytes.capacity() < HEADER.length || !Arrays.equals(ByteBufUtil.getBytes(bytes, 0, HEADER.length), HEADER)) {
            return 0;
        }
        int end = HEADER.length;
        for (int next = entryEnd(end); next != NO_ENTRY; next = entryEnd(end)) {
            end = next;
        }
        return end;
    }

    private int writtenEnd() {
        return bytes.forEachByteDesc(value -> value == 0) + 1;
    }

    private int entryEnd(int start) {
        int at = start;
        int length = 0;
        for (int shift = 0, next = 0x80; (next & 0x80) != 0; shift += 7) {
            if (at == bytes.capacity() || shift > 21) {
                return NO_ENTRY;
            }
            next = bytes.getUnsignedByte(at++);
            length |= (next & 0x7F) << shift;
        }
        int checksumAt = at + length;
        boolean valid = length > 0
                && checksumAt <= bytes.capacity() - Integer.BYTES
                && bytes.getByte(at) == TERM_TAG
                && bytes.getInt(checksumAt) == Bytes.crc32c(bytes, start, checksumAt - start);
        return valid ? checksumAt + Integer.BYTES : NO_ENTRY;
    }
}
