package io.sluice.cli.cluster;

import io.sluice.catalog.AuditEntry;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.When;
import io.sluice.cli.table.AuditTables;
import io.sluice.ops.view.AuditView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "Search the log of changes, newest first.", footer = """

        Examples:
          sluice audit orders --differences
          sluice audit --actor mqadmin --from 2d
          sluice audit --action delete-topic --json\
        """)
public final class Audit implements Runnable {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "Of the topic, group or the like that was changed.")
    @Nullable
    String subject;

    @Option(names = "--actor", paramLabel = "TEXT", description = "Any part of the actor or its address.")
    @Nullable
    String actor;

    @Option(names = "--action", paramLabel = "ACTION", description = "Such as create-topic.")
    AuditEntry.@Nullable Action action;

    @Option(names = "--search", paramLabel = "TEXT", description = "Any part of the summary.")
    @Nullable
    String search;

    @Option(names = "--from", paramLabel = "WHEN", description = "Then or later: " + When.HELP + ".")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "WHEN", description = "Before then.")
    @Nullable
    String to;

    @Option(names = "--differences", description = "Show each field's value before and after.")
    boolean differences;

    @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int limit = 50;

    @Mixin
    AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
        String path = AdminClient.with(AdminClient.with("/audit", "subject", subject), "actor", actor);
        path = AdminClient.with(AdminClient.with(path, "action", action), "q", search);
        admin.printFirst(
                When.addTo(When.addTo(path, "from", from), "to", to),
                limit,
                AuditView.class,
                differences ? AuditTables::details : AuditTables::list);
    }
}
