package io.sluice.catalog.journal;

import static io.sluice.testing.Bounds.many;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.command.Transition;
import io.sluice.testing.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class JournalLimitsTest {
    private static final long DAY_MS = 86_400_000;

    private final AuditFiles files = new AuditFiles(new SimulatedDisk(1), Path.of("/audit"));
    private Catalog catalog = Catalog.EMPTY;

    @Test
    void waitingCommands() {
        CommandQueue queue = new CommandQueue("test", 1);
        CompletableFuture<Integer> gate = new CompletableFuture<>();
        queue.run(gate::join);
        List<CompletableFuture<Integer>> waiting = many(10_000, number -> queue.run(() -> number));
        CompletableFuture<Integer> past = queue.run(() -> 0);

        gate.complete(0);
        queue.finish();

        assertThat(waiting).allMatch(each -> each.join() >= 0);
        assertThatThrownBy(past::join).hasMessageContaining("10000 changes");
    }

    @Test
    void longAuditEntriesLeaveTheCatalogEarlyAndAreArchivedFirst() throws IOException {
        AuditArchive archive = new AuditArchive(files.disk(), files.directory());
        for (int i = 0; i < 20; i++) {
            Command command = new RecordAction(
                    AuditEntry.Action.DENY, "x", "x".repeat(1_000_000), RequestContext.now("test", ""));
            Change change = ((Transition.Applied) command.applyTo(catalog)).change();
            catalog = catalog.apply(change);
            archive.onChange(catalog, change);
        }

        List<AuditEntry> archived = new ArrayList<>();
        for (AuditFiles.Part part : files.list()) {
            archived.addAll(files.read(part));
        }
        assertThat(catalog.recentAudit().size()).isEqualTo(5);
        assertThat(archived.size()).isEqualTo(20);
    }

    @Test
    void recentAuditEntries() {
        record(1000, 0, (after, change) -> {});
        assertThat(catalog.recentAudit().get(0).index()).isEqualTo(1);

        record(1, 0, (after, change) -> {});
        assertThat(catalog.recentAudit()).hasSize(1000);
        assertThat(catalog.recentAudit().get(0).index()).isEqualTo(2);
    }

    @Test
    void archivedDays() throws IOException {
        AuditArchive archive = new AuditArchive(files.disk(), files.directory());
        record(500, 0, archive);

        record(1000, 90 * DAY_MS, archive);
        assertThat(files.list()).extracting(AuditFiles.Part::lastIndex).containsExactly(500L, 1000L, 1500L);
        record(1000, 90 * DAY_MS + 1, archive);
        assertThat(files.list()).extracting(AuditFiles.Part::lastIndex).containsExactly(1000L, 1500L, 2000L, 2500L);
    }

    @Test
    void aJumpOfTheClockDeletesNoAuditFile() throws IOException {
        AuditArchive archive = new AuditArchive(files.disk(), files.directory());
        record(500, 0, archive);

        record(500, 365 * DAY_MS, archive);
        record(500, 1, archive);

        assertThat(files.list()).hasSize(3);
    }

    @Test
    void archivedFiles() throws IOException {
        AuditArchive archive = new AuditArchive(files.disk(), files.directory());
        for (int number = 1; number < 2000; number++) {
            files.write(List.of(), 0, number);
        }

        record(500, 0, archive);
        assertThat(files.list()).hasSize(2000);
        record(500, 0, archive);
        assertThat(files.list())
                .hasSize(2000)
                .extracting(AuditFiles.Part::lastIndex)
                .endsWith(500L, 1000L);
    }

    private void record(int entries, long timeMs, CatalogStore.Follower follower) {
        Command command = new RecordAction(
                AuditEntry.Action.DENY, "orders", "Denied.", new RequestContext("nobody", "", timeMs, ""));
        for (int i = 0; i < entries; i++) {
            Change change = ((Transition.Applied) command.applyTo(catalog)).change();
            catalog = catalog.apply(change);
            follower.onChange(catalog, change);
        }
    }
}
