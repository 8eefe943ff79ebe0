package io.sluice.store.log;

import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.index.Segments;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The log writer's interface to the replicas. The high watermark passes a record once every in-sync replica has it.
 * Only the writer calls {@link #begin}, {@link #onWritten} and {@link #awaitCopies}.
 */
public interface Replication {
    /** For a log that has no other. */
    Replication NONE = new Replication() {};

    /** The log has another master, or is giving up, so nothing more can be committed here. */
    final class Deposed extends IOException {
        public Deposed(String reason) {
            super(reason);
        }
    }

    /** The log has been recovered, and its last record has the epoch in {@code end}. Returns the one to write with. */
    default int begin(LogDirectory directory, Segments segments, LogEnd end) throws IOException {
        return end.epoch() + 1;
    }

    /** The files have bytes up to here that will not be taken back. They may not be synced yet. */
    default void onWritten(long end) {}

    /** Returns once every copy that could take over has the log up to here. */
    default void awaitCopies(long end) throws Deposed {}

    default void checkIsMaster() throws Deposed {}

    /** Why there are too few copies for a message to be acknowledged, as the end of a sentence; or null. */
    default @Nullable String shortage() {
        return null;
    }

    /** The free space that the replicas of other brokers on the same disk have set aside. */
    default long othersCommittedBytes() {
        return 0;
    }

    /** Sets what the replicas are to have in their archive folders. It may be called before {@link #begin}. */
    default void publish(ArchiveManifest manifest) {}

    /** Whether every copy that could take over has the last manifest's objects. From then on no other joins without. */
    default boolean isArchiveCopied() {
        return true;
    }

    /** How far each copy that has been heard from is behind, by its node's id. */
    default Map<String, Long> lagBytes() {
        return Map.of();
    }
}
