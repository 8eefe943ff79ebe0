package io.sluice.cluster.peer;

import io.netty.buffer.Unpooled;
import io.sluice.cluster.NodeProtocol;
import io.sluice.wire.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A request or its answer. A connection carries one call at a time.
 *
 * <pre>
 * 0        4         5      6        10               14
 * | "SLCP" | version | kind | length | CRC32C of body | body |
 * </pre>
 *
 * @param version of the {@link NodeProtocol}. This layout is the same in every version.
 * @param kind a request's {@link PeerCall}. In a response it is {@link #ANSWER}, or {@link #FAILURE} or
 *     {@link #INCOMPATIBLE} with the reason as text.
 */
@SuppressWarnings("ArrayRecordComponent") // frames are never compared
record PeerFrame(int version, int kind, byte[] body) {
    static final int ANSWER = 0;
    static final int FAILURE = 1;
    static final int INCOMPATIBLE = 2;

    private static final int MAGIC = 0x534C4350;

    private static final int HEADER_BYTES = 14;

    /** The JDK passes each read and write through a direct buffer of its size, which the thread then keeps. */
    private static final int PART_BYTES = 128 << 10;

    PeerFrame(int kind, byte[] body) {
        this(NodeProtocol.VERSION, kind, body);
    }

    /** Memory grows with what arrives, and not with what is announced. */
    static PeerFrame read(InputStream stream, int maxBytes) throws IOException {
        return read(stream, maxBytes, PART_BYTES);
    }

    /** A body of up to {@code trustedBytes} gets its whole array at once. */
    static PeerFrame read(InputStream stream, int maxBytes, int trustedBytes) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(readFully(stream, HEADER_BYTES, HEADER_BYTES));
        if (header.getInt() != MAGIC) {
            throw new ProtocolException("The other side is not the catalog port of a Sluice node");
        }
        int version = Byte.toUnsignedInt(header.get());
        int kind = Byte.toUnsignedInt(header.get());
        int length = header.getInt();
        if (length < 0 || length > maxBytes) {
            throw new ProtocolException("A frame of " + length + " bytes is over the limit of " + maxBytes);
        }
        byte[] body = readFully(stream, length, trustedBytes);
        if (header.getInt() != checksum(body)) {
            throw new ProtocolException("A frame does not match its checksum");
        }
        return new PeerFrame(version, kind, body);
    }

    void write(OutputStream stream) throws IOException {
        int first = Math.min(body.length, PART_BYTES - HEADER_BYTES);
        ByteBuffer start = ByteBuffer.allocate(HEADER_BYTES + first);
        start.putInt(MAGIC).put((byte) version).put((byte) kind);
        stream.write(start.putInt(body.length)
                .putInt(checksum(body))
                .put(body, 0, first)
                .array());
        for (int at = first; at < body.length; at += PART_BYTES) {
            stream.write(body, at, Math.min(PART_BYTES, body.length - at));
        }
    }

    private static byte[] readFully(InputStream stream, int length, int trustedBytes) throws IOException {
        byte[] bytes = new byte[Math.min(length, trustedBytes)];
        for (int at = 0; at < length; ) {
            if (at == bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(length, 2L * at));
            }
            int count = stream.read(bytes, at, Math.min(PART_BYTES, bytes.length - at));
            if (count < 0) {
                throw new EOFException("The connection was closed");
            }
            at += count;
        }
        return bytes;
    }

    private static int checksum(byte[] body) {
        return Bytes.crc32c(Unpooled.wrappedBuffer(body), 0, body.length);
    }
}
