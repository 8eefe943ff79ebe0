package io.sluice.wire.frame;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Limits;
import io.sluice.model.Text;
import io.sluice.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into frames, and writes them. Big-endian.
 *
 * <pre>
 * 0                    4          5               8
 * | length of the rest | encoding | header length | header | body |
 * </pre>
 */
public final class FrameCodec {
    /** Far above a send's 32 KiB of properties, even with every character escaped in JSON. */
    static final int MAX_HEADER_BYTES = 1 << 20;

    static final int PREFIX_BYTES = 8;

    private static final int ENCODING_AT = 4;
    private static final int HEADER_LENGTH_AT = 5;
    private static final int JSON = 0;
    private static final int BINARY = 1;

    private FrameCodec() {}

    /**
     * Takes the next frame from the buffer, or returns null if it has not all arrived. Throws as soon as the bytes
     * cannot be a frame, without waiting for the rest. The frame's body is a slice of the buffer.
     */
    public static @Nullable Frame read(ByteBuf in) {
        if (in.readableBytes() < PREFIX_BYTES) {
            return null;
        }
        int start = in.readerIndex();
        long frameLength = in.getUnsignedInt(start) + Integer.BYTES;
        int encoding = in.getUnsignedByte(start + ENCODING_AT);
        int headerLength = in.getUnsignedMedium(start + HEADER_LENGTH_AT);
        if (frameLength > Limits.MAX_FRAME_BYTES) {
            throw Bytes.malformed("a frame announces %s bytes, over the limit of %s"
                    .formatted(frameLength, Text.bytes(Limits.MAX_FRAME_BYTES)));
        }
        if (encoding != JSON && encoding != BINARY) {
            throw Bytes.malformed("there is no header encoding " + encoding);
        }
        if (headerLength > MAX_HEADER_BYTES || headerLength > frameLength - PREFIX_BYTES) {
            throw Bytes.malformed("a header announces %s bytes in a frame of %s, and may have at most %s"
                    .formatted(headerLength, frameLength, Text.bytes(MAX_HEADER_BYTES)));
        }
        if (in.readableBytes() < frameLength) {
            return null;
        }
        ByteBuf header = in.skipBytes(PREFIX_BYTES).readSlice(headerLength);
        ByteBuf body = in.readSlice((int) frameLength - PREFIX_BYTES - headerLength);
        return encoding == JSON ? JsonHeader.read(header, body) : BinaryHeader.read(header, body);
    }

    /** The size of the frame that has begun to arrive, as far as it is known; 0 if none has. */
    static int announcedBytes(ByteBuf in) {
        return in.readableBytes() < PREFIX_BYTES ? in.readableBytes() : in.getInt(in.readerIndex()) + Integer.BYTES;
    }

    /** Writes all of the frame that comes before its body. */
    public static void writeHead(Frame frame, ByteBuf out) {
        int start = out.writerIndex();
        out.writeLong(0);
        if (frame.encoding() == Frame.Encoding.JSON) {
            out.setByte(start + ENCODING_AT, JSON);
            JsonHeader.write(frame, out);
        } else {
            out.setByte(start + ENCODING_AT, BINARY);
            BinaryHeader.write(frame, out);
        }
        int headerLength = out.writerIndex() - start - PREFIX_BYTES;
        out.setMedium(start + HEADER_LENGTH_AT, headerLength);
        out.setInt(start, Integer.BYTES + headerLength + frame.body().readableBytes());
    }
}
