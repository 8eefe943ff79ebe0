package io.sluice.cli.cluster;

import io.sluice.admin.body.AlertingChange;
import io.sluice.catalog.policy.Alerting;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.Alert;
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
        admin.printAll(path, Alert.class, AlertCommands::table);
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
            @Mixin ConditionalOptions admin) {
        if (Stream.of(url, hotQueueRate, skewRatio, lag, diskPercent).allMatch(Objects::isNull)) {
            admin.show("/alerting", Alerting.class, AlertCommands::print);
            return;
        }
        AlertingChange values = new AlertingChange(url, hotQueueRate, skewRatio, lag, diskPercent, admin.reason());
        admin.make(ApiChange.patch("/alerting", values), Alerting.class, AlertCommands::print);
    }

    private static void table(List<Alert> alerts, Output out) {
        new Columns<>(alerts)
                .add("KIND", Alert::kind)
                .add("SEVERITY", Alert::severity)
                .add("RAISED", alert -> Table.time(alert.raisedAt()))
                .add("CLEARED", alert -> alert.clearedAt() == null ? "-" : Table.time(alert.clearedAt()))
                .add("BROKER", Alert::broker)
                .add("MESSAGE", Alert::message)
                .printTo(out);
    }

    private static void print(Alerting settings, Output out) {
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
