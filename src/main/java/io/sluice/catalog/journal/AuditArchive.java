package io.sluice.catalog.journal;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies audit entries to files well before they fall out of the catalog, so a crash or a failed write loses none. */
public final class AuditArchive implements CatalogStore.Follower {
    private static final Logger LOG = LoggerFactory.getLogger(AuditArchive.class);
    private static final int ENTRIES_PER_FILE = Catalog.RECENT_AUDIT_ENTRIES / 2;
    private static final long CHARS_PER_FILE = Catalog.RECENT_AUDIT_CHARS / 2;
    private static final Duration RETENTION = Duration.ofDays(90);
    private static final int MAX_FILES = 2000;

    private final AuditFiles files;
    private long archivedIndex;

    public AuditArchive(Disk disk, Path directory) throws IOException {
        this.files = new AuditFiles(disk, directory);
        this.archivedIndex = files.list().stream()
                .mapToLong(AuditFiles.Part::lastIndex)
                .max()
                .orElse(0);
    }

    @Override
    public void onChange(Catalog after, Change change) {
        List<AuditEntry> unarchived = after.recentAudit().stream()
                .filter(entry -> entry.index() > archivedIndex)
                .toList();
        if (after.index() - archivedIndex < ENTRIES_PER_FILE
                && unarchived.stream().mapToLong(AuditEntry::textLength).sum() < CHARS_PER_FILE) {
            return;
        }
        long nowMs = change.audit().context().timeMs();
        try {
            files.write(unarchived, after.index(), nowMs);
            archivedIndex = after.index();
            deleteExpired();
        } catch (IOException e) {
            LOG.warn("Audit entries could not be archived in {}: {}", files.directory(), e.toString());
        }
    }

    /** It goes by the earlier of the last two files' times, so a brief jump of the clock deletes nothing. */
    private void deleteExpired() throws IOException {
        List<AuditFiles.Part> parts = files.list();
        long nowMs = parts.stream()
                .skip(Math.max(0, parts.size() - 2))
                .mapToLong(AuditFiles.Part::lastTimeMs)
                .min()
                .orElse(0);
        for (int i = 0; i < parts.size(); i++) {
            if (parts.size() - i > MAX_FILES || parts.get(i).lastTimeMs() < nowMs - RETENTION.toMillis()) {
                files.delete(parts.get(i));
            }
        }
    }
}
