package io.sluice.cli.store;

import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Text;
import io.sluice.store.Backup;
import io.sluice.store.DataDirectory;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.Damage;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "store",
        description = "Check, print, back up and restore a node's data.",
        subcommands = {StoreVerify.class, StoreDump.class},
        footer = """

                Examples:
                  sluice store verify /var/lib/sluice
                  sluice store backup /var/lib/sluice /backups/monday
                  sluice store restore /backups/monday /var/lib/sluice
                  sluice store dump data --topic orders --json\
                """)
public final class StoreCommands {
    static final String DIRECTORY_HELP = "The node's storePathRootDir. Default: ./data.";

    static final String CONFIG_HELP = "The node's settings, if its archive is in S3.";
    private static final long REPORT_EVERY_MS = 2000;

    @Command(name = "backup", description = "Copy a node's data, catalog included. The node may be running.")
    void backup(
            @Parameters(paramLabel = "DIRECTORY", description = "The node's storePathRootDir.") Path from,
            @Parameters(paramLabel = "BACKUP", description = "A new or empty directory.") Path to)
            throws IOException {
        copy(from, to);
    }

    @Command(name = "restore", description = "Make a data directory from a backup, and check every checksum in it.")
    int restore(
            @Parameters(paramLabel = "BACKUP") Path from,
            @Parameters(paramLabel = "DIRECTORY", description = "A new or empty storePathRootDir.") Path to,
            @Option(
                            names = {"-c", "--config"},
                            paramLabel = "FILE",
                            description = CONFIG_HELP)
                    @Nullable
                    Path config)
            throws IOException {
        copy(from, to);
        StoreVerify verify = new StoreVerify();
        verify.root = to;
        verify.config = config;
        return verify.call();
    }

    private static void copy(Path from, Path to) throws IOException {
        AtomicLong reportedMs = new AtomicLong(MonotonicClock.nowMs());
        long bytes = new Backup(new LocalDisk(), from.toAbsolutePath(), to.toAbsolutePath()).run(copied -> {
            if (MonotonicClock.nowMs() - reportedMs.get() >= REPORT_EVERY_MS) {
                reportedMs.set(MonotonicClock.nowMs());
                Terminal.warn("Copied " + Text.bytes(copied) + " so far.");
            }
        });
        try (Output out = new Output()) {
            out.line("Copied " + Text.bytes(bytes) + " to " + to + ".");
        }
    }

    static DataDirectory open(Path root, Consumer<Damage> damage) throws IOException {
        return DataDirectory.openExisting(new LocalDisk(), root, damage);
    }
}
