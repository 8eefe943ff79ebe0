package io.sluice.catalog.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies audit entries to files well before they fall out of the catalog, so a crash or a failed write loses none.
 * A file is named {@code LAST_INDEX-LAST_TIME.jsonl}; its first line gives its format, and each other line is an entry.
 */
public final class AuditArchive implements CatalogKeeper.Follower {
    private static final Logger LOG = LoggerFactory.getLogger(AuditArchive.class);
    private static final int ENTRIES_PER_FILE = Catalog.RECENT_AUDIT_ENTRIES / 2;
    private static final Duration RETENTION = Duration.ofDays(90);
    private static final int MAX_FILES = 2000;
    private static final Pattern NAME = Pattern.compile("0(\\d{19})-(\\d{1,18})\\.jsonl");

    private record ArchiveFile(String name, long lastIndex, long lastTimeMs) {}

    private final Disk disk;
    private final Path directory;
    private long archivedIndex;

    public AuditArchive(Disk disk, Path directory) throws IOException {
        this.disk = disk;
        this.directory = directory;
        this.archivedIndex =
                list().stream().mapToLong(ArchiveFile::lastIndex).max().orElse(0);
    }

    @Override
    public void onChange(Catalog after, Change change) {
        if (after.index() - archivedIndex < ENTRIES_PER_FILE) {
            return;
        }
        long nowMs = change.audit().cause().timeMs();
        try {
            write(after, nowMs);
            deleteExpired(nowMs);
        } catch (IOException e) {
            LOG.warn("Audit entries could not be archived in {}: {}", directory, e.toString());
        }
    }

    private void write(Catalog catalog, long nowMs) throws IOException {
        StringBuilder lines = new StringBuilder("{\"format\":1}\n");
        for (AuditEntry entry : catalog.recentAudit()) {
            if (entry.index() > archivedIndex) {
                lines.append(CatalogJson.text(entry)).append('\n');
            }
        }
        disk.createDirectory(directory);
        String name = String.format(Locale.ROOT, "%020d-%d.jsonl", catalog.index(), nowMs);
        disk.replace(directory.resolve(name), lines.toString().getBytes(UTF_8));
        archivedIndex = catalog.index();
    }

    private void deleteExpired(long nowMs) throws IOException {
        List<ArchiveFile> files = list();
        for (int i = 0; i < files.size(); i++) {
            if (files.size() - i > MAX_FILES || files.get(i).lastTimeMs() < nowMs - RETENTION.toMillis()) {
                disk.delete(directory.resolve(files.get(i).name()));
            }
        }
    }

    private List<ArchiveFile> list() throws IOException {
        return disk.list(directory).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name ->
                        new ArchiveFile(name.group(), Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
                .toList();
    }
}
