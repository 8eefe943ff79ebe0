package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Bytes;
import java.util.ArrayList;
import java.util.List;

/** Reads the messages in a pull's answer, which {@link MessageWriter} draws. */
public final class MessageReader {
    /** The body is a whole batch, which only RocketMQ's batch queues have. */
    private static final int INNER_BATCH = 1 << 7;

    /** {@code body} is a slice of the answer, and is compressed as its producer left it. */
    public record Read(long offset, Attributes attributes, ByteBuf body, Compression compression) {}

    private MessageReader() {}

    /** Throws {@code DAMAGED} rather than pass over a message that cannot be read. */
    public static List<Read> readAll(ByteBuf in) {
        List<Read> messages = new ArrayList<>();
        try {
            while (in.isReadable()) {
                messages.add(read(in.readSlice(in.getInt(in.readerIndex()))));
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw ErrorCode.DAMAGED.exception("A message is cut short, or not in RocketMQ's layout.", e);
        }
        return messages;
    }

    private static Read read(ByteBuf in) {
        int magic = in.skipBytes(Integer.BYTES).readInt();
        if (magic != MessageWriter.MAGIC && magic != MessageWriter.LONG_TOPIC_MAGIC) {
            throw new IllegalArgumentException("The magic number is " + magic);
        }
        int checksum = in.readInt();
        int flag = in.skipBytes(Integer.BYTES).readInt();
        long offset = in.readLong();
        int sysFlag = in.skipBytes(Long.BYTES).readInt();
        long bornTimeMs = in.readLong();
        in.skipBytes(hostBytes(sysFlag & SysFlag.BORN_HOST_IPV6)
                + Long.BYTES
                + hostBytes(sysFlag & SysFlag.STORE_HOST_IPV6));
        int attempts = Math.max(0, in.readInt());
        ByteBuf body = in.readSlice(in.skipBytes(Long.BYTES).readInt());
        in.skipBytes(magic == MessageWriter.MAGIC ? in.readUnsignedByte() : in.readUnsignedShort());
        String properties = Bytes.readText(in, in.readUnsignedShort());
        // A broker may leave the checksum at 0.
        if (checksum != 0 && checksum != MessageWriter.checksum(body)) {
            throw ErrorCode.DAMAGED.exception("The message at offset " + offset + " fails its checksum.");
        }
        if ((sysFlag & INNER_BATCH) != 0) {
            throw ErrorCode.UNSUPPORTED.exception("Sluice cannot read RocketMQ's batch queues.");
        }
        return new Read(
                offset,
                RemotingProperties.parse(properties, bornTimeMs, flag, attempts),
                body,
                SysFlag.compression(sysFlag));
    }

    private static int hostBytes(int ipv6Bit) {
        return (ipv6Bit == 0 ? 4 : 16) + Integer.BYTES;
    }
}
