package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Writes one topic's messages as one of RocketMQ's clients reads them. A host is 4 or 16 bytes of address, and a 32-bit
 * port.
 *
 * <pre>
 * i32 size | i32 magic | i32 body CRC32 | i32 queue | i32 flag | i64 queue offset | i64 position | i32 sysFlag |
 * i64 born time | born host | i64 store time | store host | i32 attempts | i64 prepared transaction |
 * i32 length, body | u8 length, topic | i16 length, properties
 * </pre>
 */
public final class MessageWriter {
    static final int MAGIC = 0xDAA320A7;
    /** Says that the topic's length is an i16, which a long group's retry topic needs. */
    static final int LONG_TOPIC_MAGIC = 0xDAA320AB;

    /** The fields before the body, with two IPv6 hosts. */
    private static final int MAX_HEAD_BYTES = 112;

    /** A message grows by about this much in this layout. */
    public static final int GROWTH_BYTES = 192;

    /**
     * Java clients read a body of no bytes as null, on which a 4.x push consumer fails for good. This expands to none.
     */
    private static final byte[] EMPTY_BODY = Compressors.compress(Compression.ZLIB, new byte[0]);

    /** The broker, as its messages name it. */
    public record Host(InetSocketAddress address, DeliveryProperties properties) {}

    private final String topic;
    private final byte[] topicBytes;
    private final Host host;
    private final Dialect dialect;

    public MessageWriter(String topic, Host host, Dialect dialect) {
        this.topic = topic;
        this.topicBytes = topic.getBytes(US_ASCII);
        this.host = host;
        this.dialect = dialect;
    }

    /**
     * If its body cannot be put in a form that the client reads, this throws and writes nothing.
     *
     * @param more properties, which win over its own. A transaction's check gives its group there.
     */
    public void write(QueuedMessage message, Map<String, String> more, ByteBuf out) {
        Attributes attributes = message.attributes();
        ByteBuf body = message.body();
        Compression compression = message.compression();
        boolean readsAsNull = !body.isReadable() && compression == Compression.NONE && dialect.isJava();
        if (readsAsNull || !dialect.expands(compression)) {
            body = readsAsNull ? Unpooled.wrappedBuffer(EMPTY_BODY) : asZlib(body, compression);
            compression = Compression.ZLIB;
        }
        InetSocketAddress bornHost = message.sender();
        boolean isPrepared = more.containsKey(TransactionTerms.GROUP);
        boolean isTransactional = isPrepared || attributes.properties().containsKey(TransactionTerms.GROUP);
        int sysFlag = SysFlag.of(compression)
                | (isTransactional && !isPrepared ? SysFlag.TRANSACTION_COMMITTED : 0)
                | (bornHost.getAddress() instanceof Inet6Address ? SysFlag.BORN_HOST_IPV6 : 0)
                | (host.address().getAddress() instanceof Inet6Address ? SysFlag.STORE_HOST_IPV6 : 0);
        int start = out.writerIndex();
        byte[] name = nameFor(attributes);
        boolean longTopic = name.length > Byte.MAX_VALUE;
        // One copy of these costs less than sixteen checked writes to the response.
        ByteBuffer head = ByteBuffer.allocate(MAX_HEAD_BYTES);
        head.putInt(0).putInt(longTopic ? LONG_TOPIC_MAGIC : MAGIC).putInt(checksum(body));
        head.putInt(message.queue()).putInt(attributes.flag());
        head.putLong(message.offset()).putLong(message.position());
        putHost(head.putInt(sysFlag).putLong(attributes.bornTimeMs()), bornHost);
        putHost(head.putLong(message.storeTimeMs()), host.address());
        head.putInt(attributes.attempts()).putLong(message.transactionId()).putInt(body.readableBytes());
        out.writeBytes(head.array(), 0, head.position()).writeBytes(body);
        (longTopic ? out.writeShort(name.length) : out.writeByte(name.length)).writeBytes(name);
        int propertiesAt = out.writeShort(0).writerIndex();
        host.properties().write(attributes, isTransactional, topic, message.queue(), message.storeTimeMs(), out);
        RemotingProperties.write(attributes, more, out);
        if (out.writerIndex() - propertiesAt > Short.MAX_VALUE) {
            RemotingProperties.write(attributes, more, out.writerIndex(propertiesAt));
        }
        out.setShort(propertiesAt - Short.BYTES, out.writerIndex() - propertiesAt);
        out.setInt(start, out.writerIndex() - start);
    }

    /** A client that cannot read a long name gets a retry's own topic, which it would show anyway. */
    private byte[] nameFor(Attributes message) {
        if (topicBytes.length <= Byte.MAX_VALUE || dialect.readsLongTopics()) {
            return topicBytes;
        }
        byte[] shown = topic.startsWith(GroupTopics.RETRY_PREFIX)
                ? message.properties()
                        .getOrDefault(RetryProperties.TOPIC, topic)
                        .getBytes(US_ASCII)
                : topicBytes;
        return Arrays.copyOf(shown, Math.min(shown.length, Byte.MAX_VALUE));
    }

    private static ByteBuf asZlib(ByteBuf body, Compression compression) {
        byte[] plain = Compressors.expand(compression, body, BatchCursor.MAX_EXPANDED_BODY_BYTES);
        byte[] zlib = Compressors.compress(Compression.ZLIB, plain);
        Batch.checkBodySize(zlib.length, Limits.MAX_BODY_BYTES);
        return Unpooled.wrappedBuffer(zlib);
    }

    private static void putHost(ByteBuffer head, InetSocketAddress host) {
        head.put(host.getAddress().getAddress()).putInt(host.getPort());
    }

    static int checksum(ByteBuf body) {
        CRC32 crc = new CRC32();
        crc.update(body.nioBuffer());
        return (int) crc.getValue() & Integer.MAX_VALUE;
    }
}
