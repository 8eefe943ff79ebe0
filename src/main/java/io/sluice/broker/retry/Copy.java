package io.sluice.broker.retry;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Sequence;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One message on the heap, on its way to another queue.
 *
 * @param compression of the body, as its producer left it
 * @param hasBody false if its batch could not be expanded, which leaves it fit only for the dead letters
 */
public record Copy(
        Attributes attributes, ByteBuf body, Compression compression, InetSocketAddress from, boolean hasBody) {
    /** RocketMQ's clients show this in place of the retry topic. */
    public static final String TOPIC = "RETRY_TOPIC";

    /** {@code BROKER:QUEUE:OFFSET} of the first delivery. */
    public static final String ORIGIN = "SLUICE_ORIGIN";

    public static final String ERROR = "SLUICE_ERROR";

    private static final int MAX_ERROR_LENGTH = 1024;
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    public Copy(Attributes attributes, ByteBuf body, Compression compression, InetSocketAddress from) {
        this(attributes, body, compression, from, true);
    }

    /** It may have to expand the batch, which is too slow for an event loop. */
    static Copy at(BatchCursor cursor, LogRecord record) {
        Attributes attributes = cursor.attributes();
        try {
            ByteBuf body = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(cursor.storedBody()));
            return new Copy(attributes, body, cursor.bodyCompression(), record.sender());
        } catch (SluiceException unreadable) {
            return new Copy(attributes, Unpooled.EMPTY_BUFFER, Compression.NONE, record.sender(), false)
                    .with(attributes.attempts(), error("Kept without its body. " + unreadable.getMessage()));
        }
    }

    static Copy of(LogRecord record, long index) {
        BatchCursor cursor = record.batch().cursor();
        for (long i = 0; i <= index; i++) {
            cursor.next();
        }
        return at(cursor, record);
    }

    /** The topic that it was first delivered from, once it has been {@link #marked}. */
    public @Nullable String topic() {
        return attributes.properties().get(TOPIC);
    }

    Copy marked(String topic, String origin) {
        return with(attributes.attempts(), Map.of(TOPIC, topic, ORIGIN, origin));
    }

    Copy failed(Verdict verdict) {
        return with(verdict.failures(), hasBody ? error(verdict.error()) : Map.of());
    }

    Copy with(int attempts, Map<String, String> more) {
        Map<String, String> properties = new LinkedHashMap<>(attributes.properties());
        properties.putAll(more);
        return with(attempts, properties, List.of());
    }

    /** Null if it has no body, or its attributes no longer fit, not even without the error and the origin. */
    Write.@Nullable Append to(QueueKey queue) {
        return hasBody ? fitTo(queue) : null;
    }

    /** A dead letter's topic is also its label, so it can do without any of the marks. */
    Write.Append toDeadLetters(long groupId, long topicId) {
        QueueKey queue = GroupTopics.deadLetters(groupId);
        Write.Append append = fitTo(queue);
        return Objects.requireNonNull(
                        append != null ? append : without(ERROR, ORIGIN, TOPIC).tryTo(queue))
                .heldAs(topicId);
    }

    private static Map<String, String> error(String text) {
        return Map.of(
                ERROR,
                text.substring(0, Math.min(text.length(), MAX_ERROR_LENGTH)).replace('\2', ' '));
    }

    private Write.@Nullable Append fitTo(QueueKey queue) {
        Write.Append whole = tryTo(queue);
        return whole != null ? whole : without(ERROR, ORIGIN).tryTo(queue);
    }

    private Copy without(String... names) {
        return with(attributes.attempts(), new LinkedHashMap<>(attributes.properties()), List.of(names));
    }

    private Copy with(int attempts, Map<String, String> properties, List<String> leftOut) {
        leftOut.forEach(properties::remove);
        Attributes changed = new Attributes(
                attributes.id(),
                attributes.bornTimeMs(),
                attributes.tag(),
                attributes.key(),
                properties,
                attributes.flag(),
                attempts);
        return new Copy(changed, body, compression, from, hasBody);
    }

    private Write.@Nullable Append tryTo(QueueKey queue) {
        try {
            Batch batch = new BatchBuilder().add(attributes, body, compression).build(HEAP, Compression.NONE);
            return new Write.Append(queue, Sequence.NONE, batch, from);
        } catch (SluiceException tooLarge) {
            return null;
        }
    }
}
