package io.sluice.cli.table;

import io.sluice.catalog.GroupSettings;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.config.Units;
import io.sluice.model.SubscriptionSettings;
import io.sluice.ops.view.BacklogView;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.SubscriptionView;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Groups and their subscriptions, for people. */
public final class GroupTables {
    private GroupTables() {}

    public static void list(List<GroupView> groups, Output out) {
        new Columns<>(groups)
                .add("GROUP", GroupView::name)
                .add("MODE", GroupView::mode)
                .add(
                        "TOPICS",
                        group -> group.subscriptions().stream()
                                .map(SubscriptionView::topic)
                                .toList())
                .add("OWNERS", GroupView::owners)
                .add("LABELS", group -> group.labels().entrySet())
                .printTo(out);
    }

    public static void backlogs(List<BacklogView> rows, Output out) {
        new Columns<>(rows)
                .add("GROUP", row -> row.group().name())
                .add("LAG", BacklogView::backlog)
                .add("OUT/S", row -> Math.round(row.out().messagesPerSecond()))
                .add("NOT COUNTED", BacklogView::missingBrokers)
                .printTo(out);
    }

    public static void group(GroupView group, Output out) {
        Table table = new Table()
                .row("Group", group.name())
                .row("Version", group.version())
                .row("Mode", group.mode());
        table.rowIfAny("Proxy URL", group.proxyUrl());
        table.row("Owners", group.owners())
                .row("Labels", group.labels().entrySet())
                .row("Max members", group.maxMembers() == 0 ? "any" : group.maxMembers())
                .row("Allow", group.allow().isEmpty() ? "all" : Table.text(group.allow()))
                .row("Deny", group.deny());
        table.rowIfAny(
                "Broadcast expiry",
                group.mode() == GroupSettings.Mode.BROADCAST ? time(group.broadcastExpiryMs()) : null);
        table.rowIfAny("Auto-subscribe", group.autoSubscribe() ? "true" : null);
        table.rowIfAny("Retries", group.retries());
        table.rowIfAny(
                "Retry delays",
                group.retryDelaysMs().stream().map(GroupTables::duration).collect(Collectors.joining(",")));
        table.rowIfAny("FIFO", group.fifo() ? "true" : null);
        table.rowIfAny("Paused", group.paused() ? "true" : null);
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
        table.rowIfAny("Filter", settings.tags());
        table.rowIfAny("Retries", settings.retries());
        table.rowIfAny("Backoff", time(settings.backoffMs()));
        table.rowIfAny("Max backoff", time(settings.maxBackoffMs()));
        table.rowIfAny("Concurrency", settings.concurrency());
        table.rowIfAny("Pull batch", settings.pullBatch());
        table.rowIfAny("Consume batch", settings.consumeBatch());
        table.rowIfAny("Timeout", time(settings.timeoutMs()));
        table.rowIfAny("Delay", time(settings.delayMs()));
        table.rowIfAny("Lag alarm", settings.lagAlarm());
        table.rowIfAny("Order", settings.order());
        table.rowIfAny("Paused", Boolean.TRUE.equals(settings.paused()) ? "all queues" : null);
        subscription
                .pausedQueues()
                .forEach((broker, queues) ->
                        table.row("Paused", "queue " + Table.text(new TreeSet<>(queues)) + " on " + broker));
        table.printTo(out);
    }

    private static @Nullable String time(@Nullable Long millis) {
        return millis == null ? null : duration(millis);
    }

    private static String duration(long millis) {
        return Units.formatDuration(Duration.ofMillis(millis));
    }
}
