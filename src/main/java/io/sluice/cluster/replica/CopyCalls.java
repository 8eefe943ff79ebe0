package io.sluice.cluster.replica;

import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.format.ObjectName;
import io.sluice.store.log.LogEnd;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The bodies of the calls between a broker's replicas. */
public final class CopyCalls {
    /** How long the master holds a {@link Fetch} when there is nothing new. */
    static final int WAIT_MS = 500;

    /** The same for a {@link FollowArchive}. */
    public static final int ARCHIVE_WAIT_MS = 2000;

    private CopyCalls() {}

    /** Answers for the master in this process. */
    public interface Source {
        Matched match(Match request) throws IOException;

        Chunk fetch(Fetch request) throws IOException;

        void confirm(Confirm request) throws IOException;

        ArchiveNews followArchive(FollowArchive request) throws IOException;
    }

    /** Asks the master of {@code masterEpoch} where its records of {@code epoch} end. */
    public record Match(String broker, int masterEpoch, int epoch) {}

    /** {@code firstBase} is where the master's log begins. */
    public record Matched(int salt, long firstBase, LogEnd end) {}

    /** Says that the replica has the log up to {@code position}, as durably as the master asks. */
    public record Confirm(String broker, int masterEpoch, String nodeId, long run, long position) {}

    /** Asks for what follows {@code position}. If it {@code confirms}, it is also a {@link Confirm}. */
    public record Fetch(String broker, int masterEpoch, String nodeId, long run, long position, boolean confirms) {}

    /** Asks for the whole index file of a closed segment. */
    public record ReadIndex(String broker, long base) {}

    /** Says that the replica's folder is as that version of the manifest has it, and asks for the next. */
    public record FollowArchive(String broker, int masterEpoch, String nodeId, long run, long version) {}

    /** {@code manifest} is null if there is no newer one. */
    public record ArchiveNews(long version, @Nullable ArchiveManifest manifest) {}

    /**
     * Asks any replica for bytes of an object in its folder. The answer is a byte and those, or empty if it lacks it.
     */
    public record ReadObject(String broker, ObjectName name, long from, int length) {}

    /** Asks any replica for bytes with which to repair a log. */
    public record Read(String broker, long base, long position, int length) {
        public static final int MAX_BYTES = 4 << 20;
    }

    /**
     * Bytes of one segment. They need not end at a record.
     *
     * <pre>
     * 0            8      16                24          25
     * | first base | base | committed bytes | must sync | bytes |
     * </pre>
     */
    public record Chunk(ByteBuffer encoded) {
        private static final int BASE_AT = Long.BYTES;
        private static final int COMMITTED_AT = BASE_AT + Long.BYTES;
        private static final int MUST_SYNC_AT = COMMITTED_AT + Long.BYTES;
        private static final int BYTES_AT = MUST_SYNC_AT + 1;

        /** Its {@link #bytes} are zeros, to be filled in place. */
        static Chunk allocate(long firstBase, long base, boolean mustSync, int sizeBytes) {
            ByteBuffer encoded = ByteBuffer.allocate(BYTES_AT + sizeBytes);
            return new Chunk(encoded.putLong(firstBase).putLong(base).put(MUST_SYNC_AT, (byte) (mustSync ? 1 : 0)));
        }

        /** Where the master's log begins. If that is past the position asked for, there are no bytes. */
        long firstBase() {
            return encoded.getLong(0);
        }

        long base() {
            return encoded.getLong(BASE_AT);
        }

        Chunk committing(long bytes) {
            encoded.putLong(COMMITTED_AT, bytes);
            return this;
        }

        /** The free space that the master has set aside, to finish what it has accepted. */
        long committedBytes() {
            return encoded.getLong(COMMITTED_AT);
        }

        /** Whether the replica syncs the bytes before it confirms them. */
        boolean mustSync() {
            return encoded.get(MUST_SYNC_AT) != 0;
        }

        ByteBuffer bytes() {
            return encoded.slice(BYTES_AT, encoded.capacity() - BYTES_AT);
        }
    }
}
