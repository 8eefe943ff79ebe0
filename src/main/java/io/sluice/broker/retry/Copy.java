package io.sluice.broker.retry;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.batch.Sequence;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One message on the heap, on its way to another queue.
 *
 * @param compression of the body, as its producer left it
 * @param isReadable false if the body cannot be expanded, which leaves it fit only for the dead letters
 */
public record Copy(
        Attributes attributes, ByteBuf body, Compression compression, InetSocketAddress from, boolean isReadable) {

    public static final String ERROR = "SLUICE_ERROR";
    /** On a dead letter whose body is the stored bytes: the compression that they claimed to have. */
    public static final String COMPRESSION = "SLUICE_COMPRESSION";

    private static final int MAX_ERROR_LENGTH = 1024;
    /** The dead letters of a batch that cannot be expanded each have all its bytes, up to this much together. */
    private static final long MAX_REPEATED_BYTES = 64 << 20;

    public Copy(Attributes attributes, ByteBuf body, Compression compression, InetSocketAddress from) {
        this(attributes, body, compression, from, true);
    }

    /** It may have to expand the batch, which is too slow for an event loop. */
    public static Copy at(LogRecord record, BatchCursor cursor) {
        Attributes attributes = cursor.attributes();
        try {
            return new Copy(attributes, onHeap(cursor.storedBody()), cursor.bodyCompression(), record.sender());
        } catch (SluiceException unreadable) {
            Batch batch = record.batch();
            boolean keepsBytes = cursor.index() == 0 || (long) batch.sizeBytes() * batch.count() <= MAX_REPEATED_BYTES;
            ByteBuf stored = keepsBytes ? onHeap(batch.storedBodies()) : Unpooled.EMPTY_BUFFER;
            String note = keepsBytes
                    ? "The body is the stored bytes of its whole batch. "
                    : "The stored bytes are with the first message of its batch, at offset %s. "
                            .formatted(record.firstOffset());
            return new Copy(attributes, stored, batch.compression(), record.sender())
                    .unreadable(note + unreadable.getMessage());
        }
    }

    /** A dead letter as it was before it failed. Stored bytes claim their compression again, so nobody gets them. */
    static Copy revived(LogRecord deadLetter) {
        Copy copy = at(deadLetter, deadLetter.batch().only());
        String claimed = copy.attributes.properties().get(COMPRESSION);
        Compression compression = Arrays.stream(Compression.values())
                .filter(each -> each.name().equals(claimed))
                .findAny()
                .orElse(copy.compression);
        return new Copy(copy.attributes, copy.body, compression, copy.from).with(0, Map.of(COMPRESSION, ""));
    }

    /** The topic that it was first delivered from, once it has been {@link #marked}. */
    public @Nullable String topic() {
        return attributes.properties().get(RetryProperties.TOPIC);
    }

    /** The same bytes as a plain body, which any reader of dead letters can get. */
    public Copy unreadable(String error) {
        return isReadable
                ? new Copy(attributes, body, Compression.NONE, from, false)
                        .with(attributes.attempts(), Map.of(ERROR, cut(error), COMPRESSION, compression.name()))
                : this;
    }

    /** It expands a compressed body, which is too slow for an event loop. */
    Copy verified() {
        try {
            Compressors.verify(compression, body, BatchCursor.MAX_EXPANDED_BODY_BYTES);
            return this;
        } catch (SluiceException damaged) {
            return unreadable("The body is the stored bytes. " + damaged.getMessage());
        }
    }

    Copy marked(String topic, String origin) {
        return with(attributes.attempts(), Map.of(RetryProperties.TOPIC, topic, RetryProperties.ORIGIN, origin));
    }

    Copy failed(RetryDecision decision) {
        Map<String, String> changes = new HashMap<>(decision.properties());
        if (isReadable) {
            changes.put(ERROR, cut(decision.error()));
        }
        return with(decision.failures(), changes);
    }

    /** As {@link Attributes#with}. */
    public Copy with(int attempts, Map<String, String> changes) {
        return new Copy(attributes.with(attempts, changes), body, compression, from, isReadable);
    }

    /** Null if it is not readable, or its attributes no longer fit, not even without the error and the origin. */
    Write.@Nullable Append to(QueueKey queue) {
        return isReadable ? fitTo(queue) : null;
    }

    /** A dead letter's topic is also its label, so it can do without every property that it has gained. */
    Write.Append toDeadLetters(long groupId, long topicId, Set<String> gained) {
        QueueKey queue = GroupTopics.deadLetters(groupId);
        Write.Append append = fitTo(queue);
        Stream<String> marks = Stream.concat(
                Stream.of(ERROR, RetryProperties.ORIGIN, RetryProperties.TOPIC, COMPRESSION), gained.stream());
        return Objects.requireNonNull(append != null ? append : without(marks).tryTo(queue))
                .heldAs(topicId);
    }

    private static ByteBuf onHeap(ByteBuf bytes) {
        return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes));
    }

    private static String cut(String error) {
        return error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH)).replace('\2', ' ');
    }

    private Write.@Nullable Append fitTo(QueueKey queue) {
        Write.Append whole = tryTo(queue);
        return whole != null
                ? whole
                : without(Stream.of(ERROR, RetryProperties.ORIGIN)).tryTo(queue);
    }

    private Copy without(Stream<String> names) {
        return with(attributes.attempts(), names.distinct().collect(Collectors.toMap(name -> name, name -> "")));
    }

    private Write.@Nullable Append tryTo(QueueKey queue) {
        try {
            Batch batch = new BatchBuilder().add(attributes, body, compression).buildOnHeap(Compression.NONE);
            return new Write.Append(queue, Sequence.NONE, batch, from);
        } catch (SluiceException tooLarge) {
            return null;
        }
    }
}
