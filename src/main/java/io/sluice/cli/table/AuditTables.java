package io.sluice.cli.table;

import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.AuditView;
import io.sluice.ops.view.Deed;
import io.sluice.ops.view.Difference;
import io.sluice.ops.view.Preview;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes that were made or would be, for people. */
public final class AuditTables {
    private AuditTables() {}

    public static void list(List<AuditView> entries, Output out) {
        Table table = new Table().row("TIME", "ACTOR", "CHANGE");
        for (AuditView entry : entries) {
            String reason = entry.reason() == null ? "" : " Reason: " + entry.reason();
            table.row(Table.time(entry.at()), entry.actor(), entry.summary() + reason);
        }
        table.printTo(out);
    }

    public static void details(List<AuditView> entries, Output out) {
        for (AuditView entry : entries) {
            out.line(describe(new Deed(entry.actor(), entry.address(), entry.at(), entry.reason())));
            out.line(entry.summary());
            differences(entry.differences(), out);
            out.line("");
        }
    }

    public static void preview(Preview preview, Output out) {
        out.line("Dry run, so nothing was changed.");
        out.line(preview.changes() ? "The audit log would say: " + preview.summary() : preview.summary());
        differences(preview.differences(), out);
        preview.losses().forEach(out::line);
        bounds(preview.bounds(), out);
    }

    static void bounds(@Nullable String bounds, Output out) {
        if (bounds != null) {
            out.line("To do this and no more, repeat the command with: --bounds " + bounds);
        }
    }

    public static void differences(List<Difference> differences, Output out) {
        for (Difference each : differences) {
            out.line("  %s: %s -> %s"
                    .formatted(
                            each.field(),
                            Objects.toString(each.before(), "none"),
                            Objects.toString(each.after(), "none")));
        }
    }

    public static String describe(Deed info) {
        return Table.time(info.at()) + " by " + info.actor()
                + (info.address() == null ? "" : " at " + info.address())
                + (info.reason() == null ? "" : ": " + info.reason());
    }
}
