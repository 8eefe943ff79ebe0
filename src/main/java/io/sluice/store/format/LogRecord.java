package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A view of one record in a buffer: a header of fixed size, and a payload. Big-endian. Fields that mean nothing for a
 * type are zero.
 *
 * <pre>
 *   0 | header CRC32C, salted | version | type | unanswered | address length |
 *   8 | length, with header   | payload CRC32C                               |
 *  16 | own position                                                         |
 *  24 | position up to which the log was synced when this was written        |
 *  32 | epoch                 | queue                                        |
 *  40 | topic id                                                             |
 *  48 | first offset; a timer's segment or length; a transaction; an index   |
 *  56 | store time                                                           |
 *  64 | due time; when a copy was first stored; the running time             |
 *  72 | producer id; in a kept copy, the segment that it came from           |
 *  80 | sequence number; a taken timer's position; a label; a transaction    |
 *  88 | count                 | sender's port  | held | commits              |
 *  96 | sender's address, 16 bytes                                           |
 * 112 | payload ...
 * </pre>
 *
 * A payload that is not empty begins with the CRC32C of its own rest, as a {@link Batch} does, and the header repeats
 * that. The salt and the position keep a message that contains a header from being taken for one during recovery.
 */
public final class LogRecord {
    public static final int HEADER_BYTES = 112;

    /** What messages that are not due yet have for an offset. */
    public static final long NO_OFFSET = -1;

    private static final int VERSION = 2;

    /** What Sluice 0.1.0 wrote. */
    private static final int FIRST_VERSION = 1;

    private static final int CRC_AT = 0;
    private static final int VERSION_AT = 4;
    private static final int TYPE_AT = 5;
    private static final int UNANSWERED_AT = 6;
    private static final int ADDRESS_LENGTH_AT = 7;
    private static final int LENGTH_AT = 8;
    private static final int PAYLOAD_CRC_AT = 12;
    private static final int POSITION_AT = 16;
    private static final int SYNCED_AT = 24;
    private static final int EPOCH_AT = 32;
    private static final int QUEUE_AT = 36;
    private static final int TOPIC_ID_AT = 40;
    private static final int FIRST_OFFSET_AT = 48;
    private static final int STORE_TIME_AT = 56;
    private static final int DUE_AT = 64;
    private static final int PRODUCER_ID_AT = 72;
    private static final int SEQUENCE_AT = 80;
    private static final int COUNT_AT = 88;
    private static final int PORT_AT = 92;
    private static final int HELD_AT = 94;
    private static final int COMMITS_AT = 95;
    private static final int ADDRESS_AT = 96;

    private final ByteBuf buffer;
    private final int at;

    public LogRecord(ByteBuf buffer, int at) {
        this.buffer = buffer;
        this.at = at;
    }

    // Writing: begin, set the fields, add a payload, seal.

    /** Starts a record at the end of {@code out}. */
    public static LogRecord begin(ByteBuf out, RecordType type, long position) {
        int at = out.writerIndex();
        out.writeZero(HEADER_BYTES);
        out.setByte(at + VERSION_AT, VERSION).setByte(at + TYPE_AT, type.number());
        out.setLong(at + POSITION_AT, position);
        return new LogRecord(out, at);
    }

    public LogRecord stamp(long syncedPosition, int epoch, long storeTimeMs) {
        buffer.setLong(at + SYNCED_AT, syncedPosition).setInt(at + EPOCH_AT, epoch);
        buffer.setLong(at + STORE_TIME_AT, storeTimeMs);
        return this;
    }

    /** For a type that {@link RecordType#hasRunningTime has one}. */
    public LogRecord runningTime(long runningMs) {
        buffer.setLong(at + DUE_AT, runningMs);
        return this;
    }

    public LogRecord queue(QueueKey queue) {
        buffer.setLong(at + TOPIC_ID_AT, queue.topicId()).setInt(at + QUEUE_AT, queue.queue());
        return this;
    }

    public LogRecord firstOffset(long offset) {
        buffer.setLong(at + FIRST_OFFSET_AT, offset);
        return this;
    }

    public LogRecord sender(InetSocketAddress sender, Sequence sequence) {
        byte[] address = sender.getAddress().getAddress();
        buffer.setByte(at + ADDRESS_LENGTH_AT, address.length).setBytes(at + ADDRESS_AT, address);
        buffer.setShort(at + PORT_AT, sender.getPort());
        buffer.setLong(at + PRODUCER_ID_AT, sequence.producerId()).setLong(at + SEQUENCE_AT, sequence.number());
        buffer.setByte(at + UNANSWERED_AT, sequence.unanswered());
        return this;
    }

    public LogRecord timer(long segmentBase, long dueMs) {
        buffer.setLong(at + FIRST_OFFSET_AT, segmentBase).setLong(at + DUE_AT, dueMs);
        return this;
    }

    /**
     * Says that the timer has left its segment. This and {@link #held} come after {@link #sender}, with no sequence.
     */
    public LogRecord taking(TimerKey timer) {
        buffer.setLong(at + DUE_AT, timer.dueMs()).setLong(at + SEQUENCE_AT, timer.position());
        return this;
    }

    /** For a record that skips a timer, and so does not show how long that was. */
    public LogRecord skipping(int timerLength) {
        return firstOffset(timerLength);
    }

    /** {@code firstStoredAtMs} is 0 unless this is a copy. */
    public LogRecord held(long label, long firstStoredAtMs) {
        buffer.setBoolean(at + HELD_AT, true).setLong(at + SEQUENCE_AT, label).setLong(at + DUE_AT, firstStoredAtMs);
        return this;
    }

    /** For a kept copy: the first position of the segment that it is taken out of. As {@link #taking}. */
    public LogRecord copiedFrom(long segmentBase) {
        buffer.setLong(at + PRODUCER_ID_AT, segmentBase);
        return this;
    }

    /** Says that these are the messages of a transaction, which is now committed. As {@link #taking}. */
    public LogRecord committing(long transactionId) {
        buffer.setBoolean(at + COMMITS_AT, true).setLong(at + SEQUENCE_AT, transactionId);
        return this;
    }

    /** {@code firstStoredAtMs} is 0 unless this is a copy. */
    public LogRecord prepared(Prepared prepared, long firstStoredAtMs) {
        buffer.setLong(at + FIRST_OFFSET_AT, prepared.id()).setLong(at + DUE_AT, firstStoredAtMs);
        return content(prepared::write);
    }

    public LogRecord batch(Batch batch) {
        buffer.setInt(at + COUNT_AT, batch.count()).writeBytes(batch.bytes(), 0, batch.sizeBytes());
        return this;
    }

    /** Adds a payload: a checksum, and then whatever {@code writer} writes. */
    public LogRecord content(Consumer<ByteBuf> writer) {
        int from = buffer.writeInt(0).writerIndex();
        writer.accept(buffer);
        buffer.setInt(from - Integer.BYTES, Bytes.crc32c(buffer, from, buffer.writerIndex() - from));
        return this;
    }

    public LogRecord seal(int salt) {
        int length = buffer.writerIndex() - at;
        buffer.setInt(at + LENGTH_AT, length);
        buffer.setInt(at + PAYLOAD_CRC_AT, length == HEADER_BYTES ? 0 : buffer.getInt(at + HEADER_BYTES));
        buffer.setInt(at + CRC_AT, headerChecksum(salt));
        return this;
    }

    // Checking

    /** Whether these bytes are a header that this log wrote at this position. */
    public boolean hasValidHeader(long position, int salt) {
        return position() == position && length() >= HEADER_BYTES && buffer.getInt(at + CRC_AT) == headerChecksum(salt);
    }

    /** Whether this is the record that was written at this position, unchanged. */
    public boolean isWhole(long position, int salt) {
        return hasValidHeader(position, salt) && hasValidPayload() && !isCut();
    }

    /** Whether the whole payload is in the buffer, unchanged. The header must be valid. */
    public boolean hasValidPayload() {
        if (length() == HEADER_BYTES) {
            return true;
        }
        int from = at + HEADER_BYTES + Integer.BYTES;
        int expected = buffer.getInt(at + PAYLOAD_CRC_AT);
        return length() <= buffer.writerIndex() - at
                && buffer.getInt(at + HEADER_BYTES) == expected
                && Bytes.crc32c(buffer, from, at + length() - from) == expected;
    }

    // Reading

    /** Throws if a later version wrote the record: skipping what we do not understand could lose data. */
    public RecordType type() throws UnreadableDataException {
        int version = buffer.getUnsignedByte(at + VERSION_AT);
        int number = buffer.getUnsignedByte(at + TYPE_AT);
        RecordType type = RecordType.find(number);
        if (version < FIRST_VERSION || version > VERSION || type == null) {
            throw UnreadableDataException.newer(
                    "The record at position " + position() + " has type " + number + " and format " + version);
        }
        return type;
    }

    /** Throws if a later version wrote the messages in it. The payload must be valid. */
    public void checkBatchFormat() throws UnreadableDataException {
        RecordType type = type();
        if (!type.hasMessages()) {
            return;
        }
        int format = (type == RecordType.PREPARED ? prepared().batch() : batch()).version();
        if (format != Batch.VERSION) {
            throw UnreadableDataException.newer(
                    "The record at position " + position() + " has a batch of format " + format);
        }
    }

    public int length() {
        return buffer.getInt(at + LENGTH_AT);
    }

    public long position() {
        return buffer.getLong(at + POSITION_AT);
    }

    public long syncedPosition() {
        return buffer.getLong(at + SYNCED_AT);
    }

    public int epoch() {
        return buffer.getInt(at + EPOCH_AT);
    }

    public long storeTimeMs() {
        return buffer.getLong(at + STORE_TIME_AT);
    }

    /** It is 0 if the type has none, or version 0.1.0 wrote the record. */
    public long runningMs() throws UnreadableDataException {
        return type().hasRunningTime() ? buffer.getLong(at + DUE_AT) : 0;
    }

    public QueueKey queue() {
        return new QueueKey(buffer.getLong(at + TOPIC_ID_AT), buffer.getInt(at + QUEUE_AT));
    }

    public long firstOffset() {
        return buffer.getLong(at + FIRST_OFFSET_AT);
    }

    public int count() {
        return buffer.getInt(at + COUNT_AT);
    }

    public long endOffset() {
        return firstOffset() + count();
    }

    public Sequence sequence() {
        long producerId = buffer.getLong(at + PRODUCER_ID_AT);
        return producerId == 0
                ? Sequence.NONE
                : new Sequence(producerId, buffer.getLong(at + SEQUENCE_AT), buffer.getByte(at + UNANSWERED_AT), false);
    }

    public long dueMs() {
        return buffer.getLong(at + DUE_AT);
    }

    public long segmentBase() {
        return firstOffset();
    }

    /** The timer that this record fires, skips or copies forward. */
    public @Nullable TimerKey takenTimer() {
        long position = buffer.getLong(at + SEQUENCE_AT);
        boolean takes =
                position != 0 && !isHeld() && committedTransaction() == 0 && buffer.getLong(at + PRODUCER_ID_AT) == 0;
        return takes ? new TimerKey(dueMs(), position) : null;
    }

    /** The length of the {@link #takenTimer}. It can be too low, if messages were recalled or the format is 1. */
    public long takenLength() throws UnreadableDataException {
        return type() == RecordType.SKIP_TIMER ? firstOffset() : length();
    }

    /** Whether the rest of the segment has been cut off. */
    public boolean isCut() {
        return buffer.getUnsignedByte(at + TYPE_AT) == RecordType.CUT.number();
    }

    /** The transaction that this record commits, or 0. */
    public long committedTransaction() {
        return buffer.getBoolean(at + COMMITS_AT) ? buffer.getLong(at + SEQUENCE_AT) : 0;
    }

    public Prepared prepared() {
        return Prepared.read(firstOffset(), !isFirstVersion(), content());
    }

    public boolean isHeld() {
        return buffer.getBoolean(at + HELD_AT);
    }

    /**
     * Whether the message is held, and found through its segment's index. The first version listed them in the state.
     */
    public boolean isHeldInIndex() {
        return isHeld() && !isFirstVersion();
    }

    public long copiedFrom() {
        return buffer.getLong(at + PRODUCER_ID_AT);
    }

    public long label() {
        return buffer.getLong(at + SEQUENCE_AT);
    }

    public InetSocketAddress sender() {
        byte[] address = ByteBufUtil.getBytes(buffer, at + ADDRESS_AT, buffer.getByte(at + ADDRESS_LENGTH_AT));
        try {
            return new InetSocketAddress(InetAddress.getByAddress(address), buffer.getUnsignedShort(at + PORT_AT));
        } catch (UnknownHostException e) {
            throw new IllegalStateException("The record at position " + position() + " has no sender", e);
        }
    }

    public Batch batch() {
        return new Batch(buffer.slice(at + HEADER_BYTES, length() - HEADER_BYTES));
    }

    /** The payload after its checksum. */
    public ByteBuf content() {
        return buffer.slice(at + HEADER_BYTES + Integer.BYTES, length() - HEADER_BYTES - Integer.BYTES);
    }

    private boolean isFirstVersion() {
        return buffer.getByte(at + VERSION_AT) == FIRST_VERSION;
    }

    /** A CRC is linear, so masking it is the same as starting it from the salt. */
    private int headerChecksum(int salt) {
        return Bytes.crc32c(buffer, at + VERSION_AT, HEADER_BYTES - VERSION_AT) ^ salt;
    }

    /** A copy that outlasts the memory that this one was read into. */
    public LogRecord onHeap() {
        return new LogRecord(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(buffer, at, length())), 0);
    }

    /** As {@link #onHeap}, with another form of its batch. Its header's checksums no longer hold. */
    public LogRecord onHeapWith(Batch batch) {
        int length = HEADER_BYTES + batch.sizeBytes();
        ByteBuf copy = Unpooled.wrappedBuffer(new byte[length]).clear();
        copy.writeBytes(buffer, at, HEADER_BYTES).writeBytes(batch.bytes(), 0, batch.sizeBytes());
        return new LogRecord(copy.setInt(LENGTH_AT, length), 0);
    }
}
