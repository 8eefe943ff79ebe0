package io.sluice.cli.cluster;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.admin.body.AlertingChange;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.VersionOption;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.AlertingView;
import io.sluice.ops.view.Page;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "alert", description = "List alerts, and set their thresholds and webhook.", footer = """

        Examples:
          sluice alert list
          sluice alert list --cleared --topic orders
          sluice alert settings --lag 100000 --webhook-url http://127.0.0.1:9000/alerts\
        """)
public final class AlertCommands {
    private static final TypeReference<AlertingView> SETTINGS = new TypeReference<>() {};

    @Command(name = "list", description = "List what needs an operator.")
    void list(
            @Option(names = "--cleared", description = "Those that are over, newest first.") boolean cleared,
            @Option(names = "--kind", paramLabel = "KIND", description = "Such as wild-topic.")
                    Alert.@Nullable Kind kind,
            @Option(names = "--broker", paramLabel = "NAME", description = "Only about it.") @Nullable String broker,
            @Option(names = "--topic", paramLabel = "NAME", description = "Only about it.") @Nullable String topic,
            @Option(names = "--group", paramLabel = "NAME", description = "Only about it.") @Nullable String group,
            @Mixin AdminOptions admin) {
        String path = AdminClient.with(AdminClient.with("/alerts", "cleared", cleared), "kind", kind);
        path = AdminClient.with(
                AdminClient.with(AdminClient.with(path, "broker", broker), "topic", topic), "group", group);
        admin.printAll(path, new TypeReference<Page<Alert>>() {}, AlertCommands::table);
    }

    @Command(name = "settings", description = "Show the thresholds and the webhook, or change them. 0 turns one off.")
    void settings(
            @Option(names = "--webhook-url", paramLabel = "URL", description = "'' is none.") @Nullable String url,
            @Option(names = "--hot-queue-rate", paramLabel = "N", description = "Messages a second for each queue.")
                    @Nullable
                    Integer hotQueueRate,
            @Option(names = "--skew-ratio", paramLabel = "N", description = "One queue's rate over the others' mean.")
                    @Nullable
                    Integer skewRatio,
            @Option(names = "--lag", paramLabel = "N", description = "For subscriptions without a lagAlarm.") @Nullable
                    Long lag,
            @Option(names = "--disk-percent", paramLabel = "N", description = "Of the space open to a broker's log.")
                    @Nullable
                    Integer diskPercent,
            @Mixin VersionOption version,
            @Mixin ChangeOptions admin) {
        if (Stream.of(url, hotQueueRate, skewRatio, lag, diskPercent).allMatch(Objects::isNull)) {
            admin.show("/alerting", SETTINGS, AlertCommands::print);
            return;
        }
        AlertingChange values = new AlertingChange(url, hotQueueRate, skewRatio, lag, diskPercent, admin.reason());
        admin.make(ApiChange.patch("/alerting", values).at(version.number), SETTINGS, AlertCommands::print);
    }

    private static void table(List<Alert> alerts, Output out) {
        Table table = new Table().row("KIND", "SEVERITY", "RAISED", "CLEARED", "BROKER", "MESSAGE");
        for (Alert alert : alerts) {
            table.row(
                    alert.kind(),
                    alert.severity(),
                    Table.time(alert.raisedAt()),
                    alert.clearedAt() == null ? "-" : Table.time(alert.clearedAt()),
                    alert.broker(),
                    alert.message());
        }
        table.printTo(out);
    }

    private static void print(AlertingView settings, Output out) {
        new Table()
                .row("Version", settings.version())
                .row("webhookUrl", Objects.toString(settings.webhookUrl(), "none"))
                .row("hotQueueRate", settings.hotQueueRate())
                .row("skewRatio", settings.skewRatio())
                .row("lag", settings.lag())
                .row("diskPercent", settings.diskPercent())
                .printTo(out);
    }
}
