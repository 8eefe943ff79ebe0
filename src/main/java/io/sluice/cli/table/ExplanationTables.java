package io.sluice.cli.table;

import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.Explanation;
import java.util.Objects;
import java.util.stream.Collectors;

/** The explanation of a topic, for people. */
public final class ExplanationTables {
    private ExplanationTables() {}

    public static void print(Explanation explanation, Output out) {
        out.line(explanation.summary());
        out.line("");
        Table findings = new Table();
        for (Explanation.Finding finding : explanation.findings()) {
            findings.row(finding.obstacle() ? "!" : "", finding.aspect(), finding.text());
        }
        if (explanation.firstSend() != null) {
            findings.row("", "first send", AuditTables.describe(explanation.firstSend()));
        }
        findings.printTo(out);
        out.line("");
        out.line(agreement(explanation));
        Table servers = new Table();
        explanation.nameServers().forEach(server -> servers.row(server.node(), describe(server)));
        servers.printTo(out, "  ");
        if (!explanation.history().isEmpty()) {
            out.line("");
            AuditTables.list(explanation.history(), out);
        }
    }

    private static String agreement(Explanation explanation) {
        if (!explanation.nameServersAgree()) {
            return "The name servers do not all agree.";
        }
        boolean allAnswered = explanation.nameServers().stream().allMatch(server -> server.error() == null);
        return allAnswered ? "The name servers agree." : "Not every name server answered. No two answers differ.";
    }

    private static String describe(Explanation.NameServer server) {
        if (server.route() == null) {
            return Objects.requireNonNullElse(server.error(), "no route");
        }
        return server.route().brokers().stream()
                .map(on -> "%s %s/%s%s"
                        .formatted(
                                on.broker(),
                                on.readQueues(),
                                on.writeQueues(),
                                on.address() == null ? " (offline)" : ""))
                .collect(Collectors.joining(", "));
    }
}
