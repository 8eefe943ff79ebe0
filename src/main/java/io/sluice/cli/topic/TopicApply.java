package io.sluice.cli.topic;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.table.AuditTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.cli.terminal.TextFile;
import io.sluice.ops.manifest.Manifest;
import io.sluice.ops.view.Applied;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Create and change topics and groups to fit a file. It deletes none.",
        footer = """

        Examples:
          sluice topic apply topics.yaml --dry-run
          sluice topic apply topics.yaml --reason 'release 12'\
        """)
final class TopicApply implements Runnable {
    @Parameters(paramLabel = "FILE", description = "YAML or JSON, as 'topic export' prints it. - is standard input.")
    String file = "";

    @Mixin
    ChangeOptions admin = new ChangeOptions();

    @Override
    public void run() {
        Manifest manifest = ManifestFile.parse(TextFile.read(file));
        ApiChange change = ApiChange.post(AdminClient.with("/manifest/apply", "reason", admin.reason()), manifest);
        Applied applied = admin.dryRun ? parse(change.rehearse(admin.client())) : applyAll(change);
        admin.print(applied, out -> print(applied, out));
    }

    /** A call makes only so many changes. */
    private Applied applyAll(ApiChange change) {
        Applied first = parse(change.make(admin.client()));
        List<Applied.Step> steps = new ArrayList<>(first.changes());
        for (int left = first.remaining(); left > 0; ) {
            Terminal.warn("Made %s of %s changes.".formatted(steps.size(), steps.size() + left));
            Applied next = parse(change.make(admin.client()));
            if (next.remaining() >= left) {
                throw new CommandFailure(Exit.FAILED, "Something else is undoing these changes, so some are not made.");
            }
            steps.addAll(next.changes());
            left = next.remaining();
        }
        return new Applied(false, steps, 0, first.unchanged(), first.unlisted());
    }

    private Applied parse(byte[] answer) {
        return admin.client().parse(answer, Applied.class);
    }

    private static void print(Applied applied, Output out) {
        for (Applied.Step step : applied.changes()) {
            out.line(step.summary());
            AuditTables.differences(step.differences(), out);
        }
        out.line("%s: %s. Unchanged: %s. Topics that the file lacks, and that stay: %s."
                .formatted(
                        applied.dryRun() ? "Dry run, so nothing was changed. Changes" : "Changes",
                        applied.changes().size() + applied.remaining(),
                        applied.unchanged(),
                        applied.unlisted()));
    }
}
