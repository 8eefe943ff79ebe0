package io.sluice.cli.table;

import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.SubscriptionSettings;
import io.sluice.ops.view.BacklogView;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.SubscriptionView;
import java.util.List;
import java.util.TreeSet;

/** Groups and their subscriptions, for people. */
public final class GroupTables {
    private GroupTables() {}

    public static void list(List<GroupView> groups, Output out) {
        new Columns<>(groups)
                .add("GROUP", GroupView::name)
                .add("MODE", group -> group.settings().mode())
                .add(
                        "TOPICS",
                        group -> group.subscriptions().stream()
                                .map(SubscriptionView::topic)
                                .toList())
                .add("OWNERS", group -> group.settings().owners())
                .add("LABELS", group -> group.settings().labels().entrySet())
                .printTo(out);
    }

    public static void backlogs(List<BacklogView> rows, Output out) {
        new Columns<>(rows)
                .add("GROUP", row -> row.group().name())
                .add("LAG", row -> Table.partial(row.backlog(), row.missingBrokers()))
                .add("OUT/S", row -> Table.partial(Math.round(row.out().messagesPerSecond()), row.missingBrokers()))
                .add("NOT COUNTED", BacklogView::missingBrokers)
                .printTo(out);
    }

    public static void group(GroupView group, Output out) {
        Table table = new Table().row("Group", group.name()).row("Version", group.version());
        SettingRows.add(group.settings(), table);
        group.evictedUntil().forEach((member, until) -> table.row("Evicted", member + " until " + until));
        table.printTo(out);
        for (SubscriptionView subscription : group.subscriptions()) {
            out.line("");
            subscription(subscription, out);
        }
    }

    /** Settings that are left to the application are not shown. */
    public static void subscription(SubscriptionView subscription, Output out) {
        SubscriptionSettings settings = subscription.settings();
        Table table = new Table().row("Topic", subscription.topic()).row("Version", subscription.version());
        table.rowIfAny("Start", subscription.start());
        SettingRows.add(SubscriptionSettings.PAUSED.setIn(settings, null), table);
        table.rowIfAny("Paused", Boolean.TRUE.equals(settings.paused()) ? "all queues" : null);
        subscription
                .pausedQueues()
                .forEach((broker, queues) ->
                        table.row("Paused", "queue " + Table.text(new TreeSet<>(queues)) + " on " + broker));
        table.printTo(out);
    }
}
