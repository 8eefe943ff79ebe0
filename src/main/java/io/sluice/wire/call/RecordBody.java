package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Function;

/**
 * A record whose components, in their order, are its bytes. So never reorder them. Bodies that carry every message
 * write themselves instead, without reflection.
 *
 * <p>An {@code int} takes 4 bytes, a {@code long} 8 and a {@code boolean} 1. An error code is a varint. Text, a batch
 * and a list begin with their length, as a varint. A batch that is read is a slice of the frame, and is not validated.
 */
public interface RecordBody extends Body {
    /** Marks an {@code int} that is never negative, and is written as a varint. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    @interface Varint {}

    /** The most items that a list may have when it is read. Every list needs one. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    @interface MaxItems {
        int value();
    }

    static <T extends RecordBody> Function<ByteBuf, T> reader(Class<T> type) {
        return in -> type.cast(FieldCodec.of(type).reader().apply(in));
    }

    @Override
    default void write(ByteBuf out) {
        FieldCodec.of(getClass()).writer().accept(out, this);
    }
}
