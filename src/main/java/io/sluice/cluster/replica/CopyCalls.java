package io.sluice.cluster.replica;

import io.sluice.store.log.LogEnd;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The bodies of the calls between a broker's replicas. */
public final class CopyCalls {
    /** How long the master holds a {@link Fetch} when there is nothing new. */
    static final int WAIT_MS = 500;

    private CopyCalls() {}

    /** Answers for the master in this process. */
    public interface Source {
        Matched match(Match request) throws IOException;

        Chunk fetch(Fetch request) throws IOException;
    }

    /** Asks the master of {@code masterEpoch} where its records of {@code epoch} end. */
    public record Match(String broker, int masterEpoch, int epoch) {}

    /** {@code firstBase} is where the master's log begins. */
    public record Matched(int salt, long firstBase, LogEnd end) {}

    /** Says that the replica has the log up to {@code position}, and asks for what follows. */
    public record Fetch(String broker, int masterEpoch, String nodeId, long run, long position) {}

    /** Asks any replica for bytes with which to repair a log. */
    public record Read(long base, long position, int length) {
        public static final int MAX_BYTES = 4 << 20;
    }

    /**
     * Bytes of one segment. They need not end at a record.
     *
     * <pre>
     * 0            8      16           17
     * | first base | base | must sync | bytes |
     * </pre>
     *
     * @param firstBase where the master's log begins. If that is past the position asked for, there are no bytes.
     * @param mustSync before the next {@link Fetch} says that it has them
     */
    public record Chunk(long firstBase, long base, boolean mustSync, ByteBuffer bytes) {
        private static final int HEADER_BYTES = 2 * Long.BYTES + 1;

        public byte[] encode() {
            return ByteBuffer.allocate(HEADER_BYTES + bytes.remaining())
                    .putLong(firstBase)
                    .putLong(base)
                    .put((byte) (mustSync ? 1 : 0))
                    .put(bytes.duplicate())
                    .array();
        }

        public static Chunk decode(byte[] encoded) {
            ByteBuffer in = ByteBuffer.wrap(encoded);
            return new Chunk(in.getLong(), in.getLong(), in.get() != 0, in.slice());
        }
    }
}
