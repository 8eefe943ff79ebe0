package io.sluice.cli.table;

import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.ConsumerReport.HeldQueue;
import io.sluice.broker.api.ConsumerReport.TopicRates;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.MemberStateView;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One running consumer, for people. Its settings are many, so only the JSON has them. */
public final class MemberTables {
    private MemberTables() {}

    public static void show(MemberStateView view, Output out) {
        ConsumerReport state = view.state();
        new Table()
                .row("Member", view.id())
                .row("Kind", view.kind())
                .row("Subscriptions", state.subscriptions().entrySet())
                .row(
                        "According to",
                        view.selfReported()
                                ? "the consumer"
                                : "the brokers" + (view.error() == null ? "" : ". " + view.error()))
                .printTo(out);
        out.line("");
        new Columns<>(state.queues())
                .add("TOPIC", HeldQueue::topic)
                .add("BROKER", HeldQueue::broker)
                .add("QUEUE", queue -> queue.queue() < 0 ? "all" : queue.queue())
                .add("OFFSET", HeldQueue::offset)
                .add("HELD", HeldQueue::held)
                .add("LAST PULL", queue -> time(queue.pulledAtMs()))
                .add("LAST CONSUMED", queue -> time(queue.consumedAtMs()))
                .add("STATE", MemberTables::stateOf)
                .printTo(out);
        if (!state.rates().isEmpty()) {
            out.line("");
            new Columns<>(state.rates())
                    .add("TOPIC", TopicRates::topic)
                    .add("CONSUMED/S", each -> decimal(each.consumedPerSecond()))
                    .add("FAILED/S", each -> decimal(each.failedPerSecond()))
                    .add("HANDLER MS", each -> decimal(each.consumeMs()))
                    .add("FAILED IN 1H", TopicRates::failed)
                    .printTo(out);
        }
        if (state.threads() != null) {
            out.line("");
            state.threads().lines().forEach(out::line);
        }
        ConsumerTables.unreachable(view.unreachable(), out);
    }

    private static @Nullable String stateOf(HeldQueue queue) {
        if (queue.dropped()) {
            return "leaving";
        }
        return queue.lock() == null ? null : queue.lock().locked() ? "locked" : "waits for its lock";
    }

    private static @Nullable Instant time(@Nullable Long timeMs) {
        return timeMs == null || timeMs <= 0 ? null : Instant.ofEpochMilli(timeMs);
    }

    private static String decimal(double number) {
        return String.format(Locale.ROOT, "%.1f", number);
    }
}
