package io.sluice.cli.topic;

import io.sluice.admin.body.NewRequest;
import io.sluice.admin.body.Reason;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.call.SettingOptions;
import io.sluice.cli.table.AuditTables;
import io.sluice.cli.table.TopicTables;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.RequestView;
import io.sluice.ops.view.TopicView;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "request", description = "Ask for topics, and approve or reject what is asked for.", footer = """

        Examples:
          sluice request file refunds --owners payments --messages-per-day 2000000
          sluice request list --status pending
          sluice request show refunds
          sluice request delete refunds
          sluice request approve refunds --retention 48h
          sluice request reject refnds --reason 'a typo for refunds'\
        """)
public final class RequestCommands {
    private static final String PATH = "/topic-requests";

    @Command(name = "list", description = "List the requests, from people and from refused first sends.")
    void list(
            @Option(
                            names = "--status",
                            paramLabel = "STATUS",
                            description = "pending, approved, rejected, blocked or overtaken.")
                    TopicRequest.@Nullable Status status,
            @Mixin AdminOptions admin) {
        admin.printAll(AdminClient.with(PATH, "status", status), RequestView.class, RequestCommands::table);
    }

    @Command(name = "show", description = "Show a request.")
    void show(@Parameters(paramLabel = "TOPIC") String name, @Mixin AdminOptions admin) {
        admin.show(path(name), RequestView.class, RequestCommands::details);
    }

    @Command(name = "file", description = "Ask for a topic. It needs --owners.")
    void file(
            @Parameters(paramLabel = "TOPIC") String name,
            @Option(names = "--messages-per-day", required = true, paramLabel = "N", description = "As expected.")
                    long perDay,
            @Mixin SettingOptions.OfRequest values,
            @Mixin ChangeOptions admin) {
        Patch<Profile> profile = values.toPatch();
        CommandFailure.checkUsage(
                !profile.applyToDefaults().owners().isEmpty(), "Name at least one owner of the topic with --owners.");
        NewRequest request = new NewRequest(name, profile, perDay, admin.reason());
        admin.make(ApiChange.post(PATH, request), RequestView.class, RequestCommands::details);
    }

    @Command(name = "approve", description = "Create the topic. The options take the place of what was asked for.")
    void approve(
            @Parameters(paramLabel = "TOPIC") String name,
            @Mixin TopicOptions values,
            @Mixin ConditionalOptions admin) {
        ApiChange change = ApiChange.post(path(name) + "/approve", values.toChange(admin.reason()));
        admin.make(change, TopicView.class, TopicTables::summary);
    }

    @Command(name = "reject", description = "Reject a request. It needs a --reason, which senders are told.")
    void reject(@Parameters(paramLabel = "TOPIC") String name, @Mixin ConditionalOptions admin) {
        CommandFailure.checkUsage(admin.reason() != null, "Say why, with --reason.");
        ApiChange change = ApiChange.post(path(name) + "/reject", new Reason(admin.reason()));
        admin.make(change, RequestView.class, RequestCommands::details);
    }

    @Command(name = "delete", description = "Forget a request. A producer that still sends files another.")
    void delete(@Parameters(paramLabel = "TOPIC") String name, @Mixin ConditionalOptions admin) {
        admin.make(ApiChange.delete(path(name), admin.reason()), "Deleted the request for " + name + ".");
    }

    private static void table(List<RequestView> requests, Output out) {
        new Columns<>(requests)
                .add("TOPIC", RequestView::name)
                .add("STATUS", RequestView::status)
                .add("FILED", each -> Table.time(each.filed().at()))
                .add("BY", each -> each.filed().actor())
                .add("OWNERS", each -> each.profile().owners())
                .add("PER DAY", RequestView::messagesPerDay)
                .add("DID YOU MEAN", RequestView::didYouMean)
                .printTo(out);
    }

    private static void details(RequestView request, Output out) {
        new Table()
                .row("Topic", request.name())
                .row("Version", request.version())
                .row("Status", request.status())
                .row(request.firstSend() ? "First sent" : "Filed", AuditTables.describe(request.filed()))
                .rowIfAny("Owners", String.join(",", request.profile().owners()))
                .rowIfAny("Description", request.profile().description())
                .rowIfAny("Labels", TopicTables.labels(request.profile().labels()))
                .rowIfAny("Messages a day", request.messagesPerDay())
                .rowIfAny("Did you mean", request.didYouMean())
                .rowIfAny("Decided", request.decided() == null ? null : AuditTables.describe(request.decided()))
                .printTo(out);
    }

    private static String path(String name) {
        return AdminClient.path("topic-request", name);
    }
}
