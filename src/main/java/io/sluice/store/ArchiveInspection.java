package io.sluice.store;

import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.archive.ArchiveStores;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.archive.ObjectStore;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.RecordType;
import io.sluice.store.state.LogState;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stopped node's whole archive of one log, and changes nothing. Damage goes to the directory's listener. */
public final class ArchiveInspection implements Inspection.Visitor {
    private static final int CACHE_BYTES = 16 << 20;

    /** {@code problem} says why the first of the {@code unreadable} objects is so. */
    public record Result(
            long objects,
            long messages,
            long unreadable,
            @Nullable String problem) {}

    private LogState state = LogState.empty();

    /** Show it the whole log first. */
    @Override
    public void visit(LogRecord record) throws IOException {
        RecordType type = record.type();
        if (type == RecordType.SNAPSHOT) {
            state = LogState.fromSnapshot(record.content());
        } else if (type == RecordType.ARCHIVE || type == RecordType.DROP_TOPIC) {
            state.apply(record);
        }
    }

    /** Throws if the store itself cannot be reached. */
    public Result check(LogDirectory log, @Nullable ObjectStore shared) throws IOException {
        long objects = 0;
        long messages = 0;
        long unreadable = 0;
        String problem = null;
        try (ArchiveStores stores = new ArchiveStores(
                FolderStore.in(log.disk(), log.path()), ArchiveOptions.of(shared, List::of), MonotonicClock::nowMs)) {
            Archive archive = new Archive(state.archive(), log, stores, CACHE_BYTES);
            for (ObjectName name : new ArchiveManifest(state.archive().all(), null, false, false).names()) {
                objects++;
                try {
                    messages += archive.open(name.topicId(), state.archive().of(name.topicId()), name.number())
                            .verify();
                } catch (ArchiveException e) {
                    if (!e.concernsOneObject()) {
                        throw e;
                    }
                    unreadable++;
                    problem = problem == null ? e.getMessage() : problem;
                }
            }
        }
        return new Result(objects, messages, unreadable, problem);
    }
}
