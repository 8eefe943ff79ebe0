package io.sluice.cli.store;

import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.model.Text;
import io.sluice.ops.cluster.BrokerAlerts;
import io.sluice.ops.view.Alert;
import io.sluice.s3.S3Store;
import io.sluice.store.ArchiveInspection;
import io.sluice.store.DataDirectory;
import io.sluice.store.Inspection;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.UnreadableDataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Check every checksum. Exits 1 if data is lost.")
final class StoreVerify implements Callable<Integer> {
    private static final int MAX_FINDINGS_LISTED = 1000;

    record Finding(Alert.Kind kind, String message) {}

    record Report(
            int topics,
            int segments,
            long intactBytes,
            long messages,
            long archivedObjects,
            long archivedMessages,
            long lostPlaces,
            long harmlessPlaces,
            List<Finding> findings) {}

    @Parameters(arity = "0..1", paramLabel = "DIRECTORY", description = StoreCommands.DIRECTORY_HELP)
    Path root = Path.of("data");

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = StoreCommands.CONFIG_HELP)
    @Nullable
    Path config;

    private final List<Finding> findings = new ArrayList<>();
    private long intactBytes;
    private long messages;
    private long archivedObjects;
    private long archivedMessages;
    private long lostPlaces;
    private long harmlessPlaces;

    @Override
    public Integer call() throws IOException {
        Report report;
        try (DataDirectory directory = StoreCommands.open(root, this::note);
                S3Store shared = sharedArchive()) {
            int topics = countTopics(directory);
            int segments = check(log(directory, directory.commitLogPath()), shared);
            for (String broker : directory.placedBrokers()) {
                segments += check(log(directory, directory.placedLogPath(broker)), shared);
            }
            report = new Report(
                    topics,
                    segments,
                    intactBytes,
                    messages,
                    archivedObjects,
                    archivedMessages,
                    lostPlaces,
                    harmlessPlaces,
                    findings);
        }
        int exitCode = lostPlaces == 0 ? Exit.OK : Exit.FAILED;
        try (Output out = new Output()) {
            print(report, out);
        } catch (Output.PipeClosed e) {
            return exitCode;
        }
        return exitCode;
    }

    private @Nullable S3Store sharedArchive() {
        Settings settings = config == null ? null : Settings.load(config, System.getenv(), List.of());
        return settings != null && settings.find(Keys.ARCHIVE_URL).isPresent() ? S3Store.open(settings) : null;
    }

    /** Returns the number of its segments. */
    private int check(LogDirectory log, @Nullable S3Store shared) throws IOException {
        ArchiveInspection archive = new ArchiveInspection();
        int segments = Inspection.walk(log, record -> {
            count(record);
            archive.visit(record);
        });
        ArchiveInspection.Result result = archive.check(log, shared);
        if (shared == null && result.unreadable() > 0 && result.unreadable() == result.objects()) {
            throw new CommandFailure(
                    Exit.USAGE,
                    "%s has none of its %s archived objects. If they are in S3, give the node's settings with -c."
                            .formatted(log.path(), result.objects()));
        }
        if (result.problem() != null) {
            note(new Finding(
                    Alert.Kind.DATA_LOST,
                    "%s archived objects cannot be read. %s".formatted(result.unreadable(), result.problem())));
        }
        archivedObjects += result.objects();
        archivedMessages += result.messages();
        return segments;
    }

    /** The commit log is worth checking even if the catalog is beyond reading. */
    private int countTopics(DataDirectory directory) throws IOException {
        try {
            int topics = LocalJournal.read(log(directory, directory.catalogPath()))
                    .topics()
                    .size();
            if (topics == 0) {
                note(new Finding(Alert.Kind.DATA_LOST, directory.catalogPath() + " holds no catalog."));
            }
            return topics;
        } catch (UnreadableDataException e) {
            note(new Finding(Alert.Kind.DATA_LOST, FailureReporter.describe(e)));
            return 0;
        }
    }

    private LogDirectory log(DataDirectory directory, Path path) throws IOException {
        return LogDirectory.open(directory.disk(), path, this::note);
    }

    private void count(LogRecord record) throws IOException {
        intactBytes += record.length();
        if (record.type() == RecordType.BATCH) {
            messages += record.count();
        }
    }

    private void note(Damage damage) {
        note(new Finding(BrokerAlerts.kindOf(damage), damage.toString()));
    }

    private void note(Finding finding) {
        if (finding.kind() == Alert.Kind.DATA_LOST) {
            lostPlaces++;
        } else {
            harmlessPlaces++;
        }
        if (findings.size() < MAX_FINDINGS_LISTED) {
            findings.add(finding);
        }
    }

    private void print(Report report, Output out) {
        if (json) {
            out.json(report);
            return;
        }
        findings.forEach(finding ->
                out.line((finding.kind() == Alert.Kind.DATA_LOST ? "LOST: " : "harmless: ") + finding.message()));
        new Table()
                .row("Topics", report.topics())
                .row("Segments", report.segments())
                .row("Intact", Text.bytes(intactBytes))
                .row("Messages", messages)
                .rowIfAny(
                        "Archive",
                        archivedObjects == 0 ? null : archivedMessages + " messages in " + archivedObjects + " objects")
                .row("Damaged places", lostPlaces + " with lost data, " + harmlessPlaces + " harmless")
                .printTo(out);
        out.line(lostPlaces == 0 ? "Nothing is lost." : "Data is lost.");
    }
}
