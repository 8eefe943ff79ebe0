package io.sluice.cli.store;

import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.cluster.BrokerAlerts;
import io.sluice.ops.view.Alert;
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
            long lostPlaces,
            long harmlessPlaces,
            List<Finding> findings) {}

    @Parameters(arity = "0..1", paramLabel = "DIRECTORY", description = StoreCommands.DIRECTORY_HELP)
    Path root = Path.of("data");

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    private final List<Finding> findings = new ArrayList<>();
    private long intactBytes;
    private long messages;
    private long lostPlaces;
    private long harmlessPlaces;

    @Override
    public Integer call() throws IOException {
        Report report;
        try (DataDirectory directory = StoreCommands.open(root, this::note)) {
            int topics = countTopics(directory);
            int segments = Inspection.walk(log(directory, directory.commitLogPath()), this::count);
            for (String broker : directory.placedBrokers()) {
                segments += Inspection.walk(log(directory, directory.placedLogPath(broker)), this::count);
            }
            report = new Report(topics, segments, intactBytes, messages, lostPlaces, harmlessPlaces, findings);
        }
        int exitCode = lostPlaces == 0 ? Exit.OK : Exit.FAILED;
        try (Output out = new Output()) {
            print(report, out);
        } catch (Output.PipeClosed e) {
            return exitCode;
        }
        return exitCode;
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
                .row("Damaged places", lostPlaces + " with lost data, " + harmlessPlaces + " harmless")
                .printTo(out);
        out.line(lostPlaces == 0 ? "Nothing is lost." : "Data is lost.");
    }
}
