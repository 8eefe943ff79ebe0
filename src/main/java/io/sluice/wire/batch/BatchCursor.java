package io.sluice.wire.batch;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.TagFilter;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks the messages of a valid {@link Batch}, decoding only what it is asked for. */
public final class BatchCursor {
    /** RocketMQ's clients limit a body before they compress it, and the broker cannot know to what. */
    public static final int MAX_EXPANDED_BODY_BYTES = 64 << 20;

    /** A message that a cursor has been at. */
    public record Mark(int index, int entryAt, int bodyAt) {}

    private final Batch batch;
    private final DirectoryReader directory;
    private @Nullable ByteBuf bodies;
    private @Nullable SluiceException unreadable;

    private int index = -1;
    private int marks;
    private int attempts;
    private int entryAt;
    private int attributesAt;
    private int nextEntryAt;
    private int bodyAt;
    private int bodyLength;

    BatchCursor(Batch batch) {
        this.batch = batch;
        this.directory = batch.directory();
        this.nextEntryAt = directory.position();
    }

    /** Moves to the next message, if there is one. */
    public boolean next() {
        if (!directory.moveTo(nextEntryAt).hasMore()) {
            return false;
        }
        index++;
        entryAt = nextEntryAt;
        bodyAt += bodyLength;
        bodyLength = directory.readCount();
        marks = directory.readCount();
        attributesAt = directory.position();
        attempts = DirectoryEntry.skipAttributes(directory);
        nextEntryAt = directory.position();
        return true;
    }

    public Mark mark() {
        return new Mark(index, entryAt, bodyAt);
    }

    public void returnTo(Mark mark) {
        index = mark.index() - 1;
        nextEntryAt = mark.entryAt();
        bodyAt = mark.bodyAt();
        bodyLength = 0;
        next();
    }

    /** The message's place in the batch, from 0. */
    public int index() {
        return index;
    }

    public boolean matches(Filter filter) {
        return filter instanceof TagFilter tags
                ? tags.acceptsAll() || tags.acceptsTag(DirectoryEntry.readOptional(directory.moveTo(attributesAt)))
                : filter.accepts(attributes());
    }

    public Attributes attributes() {
        return DirectoryEntry.readAttributes(directory.moveTo(attributesAt), marks);
    }

    /** Decodes this message's {@link #attributes} later, on any thread. It keeps the directory in memory. */
    public Supplier<Attributes> laterAttributes() {
        int at = attributesAt;
        int ownMarks = marks;
        return () -> DirectoryEntry.readAttributes(directory.copyAt(at), ownMarks);
    }

    /** As in its {@link #attributes}. */
    public int attempts() {
        return attempts;
    }

    /** How the producer compressed this one body, apart from any compression of the whole batch. */
    public Compression bodyCompression() {
        return DirectoryEntry.compression(marks);
    }

    public int storedBodyLength() {
        return bodyLength;
    }

    /**
     * The body as the producer gave it to the batch: a slice, valid as long as the batch is. The first call expands a
     * compressed batch. Every call throws {@code DAMAGED} if that cannot be done.
     */
    public ByteBuf storedBody() {
        if (unreadable != null) {
            throw unreadable;
        }
        if (bodies == null) {
            try {
                bodies = expandBodies();
            } catch (SluiceException damaged) {
                unreadable = damaged;
                throw damaged;
            }
        }
        return bodies.slice(bodyAt, bodyLength);
    }

    /** Throws {@code DAMAGED} unless a consumer could read the body. It expands whatever is compressed. */
    public void verifyBody() {
        if (batch.compression() != Compression.NONE || bodyCompression() != Compression.NONE) {
            ByteBuf stored = storedBody();
            if (bodyCompression() != Compression.NONE) {
                Compressors.verify(bodyCompression(), stored, MAX_EXPANDED_BODY_BYTES);
            }
        }
    }

    /** A copy of the body as the application sent it, with every compression undone. */
    public byte[] body() {
        return bodyCompression() == Compression.NONE
                ? ByteBufUtil.getBytes(storedBody())
                : Compressors.expand(bodyCompression(), storedBody(), MAX_EXPANDED_BODY_BYTES);
    }

    private ByteBuf expandBodies() {
        return batch.compression() == Compression.NONE
                ? batch.storedBodies()
                : Unpooled.wrappedBuffer(batch.expandBodies());
    }
}
