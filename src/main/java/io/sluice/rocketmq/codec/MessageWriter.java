package io.sluice.rocketmq.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.lease.Loans;
import io.sluice.broker.operate.StoredMessage;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Writes one topic's messages as RocketMQ's clients read them. A host is 4 or 16 bytes of address, and a 32-bit port.
 *
 * <pre>
 * i32 size | i32 magic | i32 body CRC32 | i32 queue | i32 flag | i64 queue offset | i64 position | i32 sysFlag |
 * i64 born time | born host | i64 store time | store host | i32 attempts | i64 prepared transaction |
 * i32 length, body | u8 length, topic | i16 length, properties
 * </pre>
 */
public final class MessageWriter {
    static final int MAGIC = 0xDAA320A7;

    /** Says that the topic's length is an i16. A long group's retry topic needs it, and only 5.x clients know it. */
    static final int LONG_TOPIC_MAGIC = 0xDAA320AB;

    /** A consumer reports no trace of a message that lacks this property. */
    private static final String REGION = "MSG_REGION";

    private static final byte[] REGION_PROPERTY = (REGION + "\1DefaultRegion\2").getBytes(US_ASCII);

    /** Clients read a body of no bytes as null, on which a 4.x push consumer fails for good. This expands to none. */
    private static final byte[] EMPTY_BODY = Compressors.compress(Compression.ZLIB, new byte[0]);

    private record Place(int queue, long offset, long position, long storeTimeMs, InetSocketAddress sender) {}

    private final byte[] topic;
    private final InetSocketAddress storeHost;
    private int written;

    public MessageWriter(String topic, InetSocketAddress storeHost) {
        this.topic = topic.getBytes(US_ASCII);
        this.storeHost = storeHost;
    }

    /** Writes the message that the cursor is at. If its body cannot be expanded, this throws and writes nothing. */
    public void write(LogRecord record, BatchCursor message, ByteBuf out) {
        write(record, message, Map.of(), out);
    }

    /** The same with more properties, which win over its own. */
    public void write(LogRecord record, BatchCursor message, Map<String, String> more, ByteBuf out) {
        ByteBuf body = message.storedBody();
        int index = message.index();
        Place place = new Place(
                record.queue().queue(),
                record.firstOffset() + index,
                record.position() + index,
                record.storeTimeMs(),
                record.sender());
        write(place, message.attributes(), more, body, message.bodyCompression(), out);
    }

    /** Writes a message that is lent, with more properties. */
    public void write(Loans.Loan loan, Map<String, String> more, ByteBuf out) {
        StoredMessage message = loan.message();
        Place place = new Place(
                loan.queue(),
                message.offset(),
                loan.found().position(),
                message.storeTimeMs(),
                loan.found().sender());
        write(place, loan.attributes(), more, message.body().duplicate(), Compression.NONE, out);
    }

    private void write(
            Place place,
            Attributes attributes,
            Map<String, String> more,
            ByteBuf body,
            Compression compression,
            ByteBuf out) {
        if (!body.isReadable() && compression == Compression.NONE) {
            write(place, attributes, more, Unpooled.wrappedBuffer(EMPTY_BODY), Compression.ZLIB, out);
            return;
        }
        InetSocketAddress bornHost = place.sender();
        int sysFlag = SysFlag.of(compression)
                | (bornHost.getAddress() instanceof Inet6Address ? SysFlag.BORN_HOST_IPV6 : 0)
                | (storeHost.getAddress() instanceof Inet6Address ? SysFlag.STORE_HOST_IPV6 : 0);
        int start = out.writerIndex();
        boolean longTopic = topic.length > Byte.MAX_VALUE;
        out.writeInt(0).writeInt(longTopic ? LONG_TOPIC_MAGIC : MAGIC).writeInt(checksum(body));
        out.writeInt(place.queue()).writeInt(attributes.flag());
        out.writeLong(place.offset()).writeLong(place.position());
        writeHost(out.writeInt(sysFlag).writeLong(attributes.bornTimeMs()), bornHost);
        writeHost(out.writeLong(place.storeTimeMs()), storeHost);
        out.writeInt(attributes.attempts()).writeLong(0);
        out.writeInt(body.readableBytes()).writeBytes(body);
        (longTopic ? out.writeShort(topic.length) : out.writeByte(topic.length)).writeBytes(topic);
        int propertiesAt = out.writeShort(0).writerIndex();
        StockProperties.write(attributes, out);
        more.forEach((name, value) -> StockProperties.write(name, value, out));
        boolean hasRoom = out.writerIndex() - propertiesAt + REGION_PROPERTY.length <= Short.MAX_VALUE;
        if (hasRoom && !attributes.properties().containsKey(REGION)) {
            out.writeBytes(REGION_PROPERTY);
        }
        out.setShort(propertiesAt - Short.BYTES, out.writerIndex() - propertiesAt);
        out.setInt(start, out.writerIndex() - start);
        written++;
    }

    public int written() {
        return written;
    }

    private static void writeHost(ByteBuf out, InetSocketAddress host) {
        out.writeBytes(host.getAddress().getAddress()).writeInt(host.getPort());
    }

    static int checksum(ByteBuf body) {
        CRC32 crc = new CRC32();
        crc.update(body.nioBuffer());
        return (int) crc.getValue() & Integer.MAX_VALUE;
    }
}
