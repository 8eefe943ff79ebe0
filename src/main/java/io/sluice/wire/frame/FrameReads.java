package io.sluice.wire.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a socket read the rest of a large frame straight into that frame's buffer. Other reads are Netty's usual. */
final class FrameReads extends AdaptiveRecvByteBufAllocator {
    /** Netty's default for a socket, which a replaced allocator does not inherit. */
    private static final int READS_PER_TURN = 16;

    private final Supplier<@Nullable ByteBuf> restOfFrame;
    private @Nullable ByteBuf lent;

    /** {@code restOfFrame} gives an empty, retained slice for the next read, or null. */
    FrameReads(Supplier<@Nullable ByteBuf> restOfFrame) {
        this.restOfFrame = restOfFrame;
        maxMessagesPerRead(READS_PER_TURN);
    }

    /** Whether these bytes, which have just been read, are in their frame's buffer already. */
    @SuppressWarnings("ReferenceEquality") // buffers are equal by their content
    boolean isInPlace(ByteBuf read) {
        boolean isLent = read == lent;
        lent = null;
        return isLent;
    }

    @Override
    public ExtendedHandle newHandle() {
        return new InPlace((ExtendedHandle) super.newHandle());
    }

    private final class InPlace extends DelegatingHandle implements ExtendedHandle {
        private final ExtendedHandle usual;

        InPlace(ExtendedHandle usual) {
            super(usual);
            this.usual = usual;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            lent = restOfFrame.get();
            return lent != null ? lent : usual.allocate(allocator);
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
            return usual.continueReading(maybeMoreData);
        }
    }
}
