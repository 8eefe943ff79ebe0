package io.sluice.store.log;

import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.archive.ArchiveStores;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.ArchiveChange;
import io.sluice.store.state.ArchiveTable;
import io.sluice.store.state.ArchivedTopic;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;

/** Writes what becomes of the archive to the log, and tells the replicas what to keep. For the archiver's thread. */
record ArchiveJournal(
        Recovered log, ArchiveStores stores, Replication replication, LogWriter writer, BlockingWriter writes) {
    private static final long LOOK_EVERY_MS = 5;

    ArchiveTable table() {
        return log.state().archive();
    }

    /**
     * Begins a lineage. The objects of an earlier one are read where they are, and never deleted from a shared store.
     */
    void fork() throws IOException {
        writes.write(new Write.Update(new ArchiveChange(new SecureRandom().nextLong() | 1, Map.of())));
        sync();
    }

    /** Returns the table once every earlier write has its outcome, and all that it shows will outlast a power cut. */
    Map<Long, ArchivedTopic> settle() throws IOException {
        writes.write(new Write.Heartbeat());
        Map<Long, ArchivedTopic> topics = table().all();
        sync();
        return topics;
    }

    /** With folders, the log names an object only once every replica that could take over has it. */
    void add(ObjectBuilder.Upload upload, ArchivedTopic before) throws IOException {
        long topicId = upload.name().topicId();
        if (!stores.isShared()) {
            replication.publish(
                    new ArchiveManifest(table().all().plus(topicId, upload.after()), upload.name(), true, true));
            while (!replication.isArchiveCopied()) {
                replication.checkIsMaster();
                if (stores.isClosed()) {
                    throw new IOException("The broker is stopping.");
                }
                Threads.pause(LOOK_EVERY_MS);
            }
        }
        replace(topicId, before, upload.after());
    }

    /** It is written twice, since a record that damage took would cost whole objects, and not one batch. */
    void replace(long topicId, ArchivedTopic before, ArchivedTopic after) throws IOException {
        ArchiveChange change = new ArchiveChange(table().lineage(), Map.of(topicId, after));
        // The topic may have been deleted meanwhile, and must stay so.
        writes.write(new Write.Update(change)
                .onlyIf(state -> state.archive().of(topicId).equals(before)
                        && state.queues().hasTopic(topicId)));
        writes.submitAndWait(List.of(new Write.Update(change)
                .onlyIf(state -> state.archive().of(topicId).equals(after))));
        sync();
    }

    void trim(Map<QueueKey, Long> minOffsets) throws IOException {
        writes.write(Retention.trims(log.state().queues(), minOffsets));
    }

    private void sync() throws IOException {
        writer.sync();
        if (writer.stoppedBy() != null) {
            throw new IOException("The log has stopped, so what it says of the archive may not be on the disk.");
        }
    }
}
