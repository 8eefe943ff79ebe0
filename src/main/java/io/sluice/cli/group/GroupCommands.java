package io.sluice.cli.group;

import io.sluice.admin.body.Eviction;
import io.sluice.admin.body.GroupChange;
import io.sluice.admin.body.NewGroup;
import io.sluice.admin.body.OffsetReset;
import io.sluice.admin.body.QueueChoice;
import io.sluice.admin.body.Reason;
import io.sluice.admin.body.SubscriptionChange;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.call.ListFilter;
import io.sluice.cli.call.ReasonOption;
import io.sluice.cli.call.SettingOptions;
import io.sluice.cli.call.SubscriptionName;
import io.sluice.cli.call.When;
import io.sluice.cli.table.ConsumerTables;
import io.sluice.cli.table.GroupTables;
import io.sluice.cli.table.HistoryTables;
import io.sluice.cli.table.MemberTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Text;
import io.sluice.ops.group.BacklogOps;
import io.sluice.ops.view.BacklogView;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.LagHistory;
import io.sluice.ops.view.LagView;
import io.sluice.ops.view.MemberStateView;
import io.sluice.ops.view.MembersView;
import io.sluice.ops.view.RebalancesView;
import io.sluice.ops.view.ResetView;
import io.sluice.ops.view.SubscriptionView;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "group",
        subcommands = DeadLetterCommands.class,
        description = "Manage and watch consumer groups.",
        footer = """

                Examples:
                  sluice group create billing --owners ada --labels application=shop
                  sluice group list --topic orders
                  sluice group show billing
                  sluice group update billing --max-members 4
                  sluice group delete billing --dry-run
                  sluice group subscribe billing orders --start earliest --retries 5
                  sluice group set billing orders --concurrency 8 --clear retries
                  sluice group unsubscribe billing orders --yes
                  sluice group members billing
                  sluice group member billing worker-3 --threads
                  sluice group evict billing worker-3 --for 10m
                  sluice group rebalance billing
                  sluice group rebalances billing
                  sluice group backlogs
                  sluice group lag billing
                  sluice group history billing --from 10m
                  sluice group pause billing orders --queue 3
                  sluice group resume billing orders --queue 3
                  sluice group reset billing orders --to 2026-03-01T09:00:00Z --preview\
                """)
public final class GroupCommands {
    private static final String MOMENT = "earliest, latest, or a time such as 2026-03-01T09:00:00Z.";

    @Command(name = "list", description = "List all groups.")
    void list(
            @Option(names = "--topic", paramLabel = "NAME", description = "Only its readers.") @Nullable String topic,
            @Mixin ListFilter filter,
            @Mixin AdminOptions admin) {
        admin.printAll(filter.addTo(AdminClient.with("/groups", "topic", topic)), GroupView.class, GroupTables::list);
    }

    @Command(name = "backlogs", description = "List groups with their lag and their rate.")
    void backlogs(
            @Option(names = "--sort", paramLabel = "BY", description = "backlog (the default), out or name.")
                    BacklogOps.@Nullable Order sort,
            @Mixin ListFilter filter,
            @Mixin AdminOptions admin) {
        admin.printAll(
                filter.addTo(AdminClient.with("/backlogs", "sort", sort)), BacklogView.class, GroupTables::backlogs);
    }

    @Command(name = "create", description = "Create a group.")
    void create(
            @Parameters(paramLabel = "GROUP") String name,
            @Mixin SettingOptions.OfGroup values,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post("/groups", new NewGroup(name, values.toPatch(), admin.reason())),
                GroupView.class,
                GroupTables::group);
    }

    @Command(name = "show", description = "Show a group and its subscriptions.")
    void show(@Parameters(paramLabel = "GROUP") String name, @Mixin AdminOptions admin) {
        admin.show(path(name), GroupView.class, GroupTables::group);
    }

    @Command(name = "update", description = "Change a group. A list replaces the old one, and '' empties it.")
    void update(
            @Parameters(paramLabel = "GROUP") String name,
            @Mixin SettingOptions.OfGroup values,
            @Mixin ConditionalOptions admin) {
        CommandFailure.checkUsage(
                !values.toPatch().isEmpty(), "Say what to change, such as --mode, --owners, --max-members or --deny.");
        GroupChange change = new GroupChange(values.toPatch(), null, admin.reason());
        admin.make(ApiChange.patch(path(name), change), GroupView.class, GroupTables::group);
    }

    @Command(name = "delete", description = "Delete a group, with its offsets, retries and dead letters.")
    void delete(
            @Parameters(paramLabel = "GROUP") String name, @Mixin Confirmation yes, @Mixin ConditionalOptions admin) {
        ApiChange change = ApiChange.delete(path(name), admin.reason());
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Delete the group " + Text.quote(name) + ", with its offsets and dead letters?",
                "Deleting a group destroys its offsets and dead letters.",
                "Nothing was deleted.");
        admin.make(confirmed, "Deleted the group " + name + ".");
    }

    @Command(name = "subscribe", description = "Subscribe a group to a topic, or replace all of those settings.")
    void subscribe(
            @Mixin SubscriptionName name,
            @Option(names = "--start", paramLabel = "WHEN", description = MOMENT) @Nullable String start,
            @Mixin SettingOptions.OfSubscription values,
            @Mixin ChangeOptions admin) {
        SubscriptionChange change = new SubscriptionChange(values.toPatch(), start, null, admin.reason());
        admin.make(ApiChange.put(name.path(), change), SubscriptionView.class, GroupTables::subscription);
    }

    @Command(name = "set", description = "Change settings of a subscription.")
    void set(
            @Mixin SubscriptionName name,
            @Mixin SettingOptions.OfSubscription values,
            @Mixin ConditionalOptions admin) {
        CommandFailure.checkUsage(!values.toPatch().isEmpty(), "Say what to change, such as --retries or --clear.");
        SubscriptionChange change = new SubscriptionChange(values.toPatch(), null, null, admin.reason());
        admin.make(ApiChange.patch(name.path(), change), SubscriptionView.class, GroupTables::subscription);
    }

    @Command(name = "unsubscribe", description = "Delete a subscription, with its offsets and retries.")
    void unsubscribe(@Mixin SubscriptionName name, @Mixin Confirmation yes, @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.delete(name.path(), admin.reason());
        ApiChange confirmed = admin.confirm(
                change,
                yes,
                "Delete the subscription, with its offsets?",
                "Unsubscribing destroys the group's offsets in the topic.",
                "Nothing was deleted.");
        admin.make(confirmed, "Unsubscribed " + name.group + " from " + name.topic + ".");
    }

    @Command(name = "pause", description = "Stop delivering a subscription, or one of its queues.")
    void pause(@Mixin SubscriptionName name, @Mixin QueueOptions only, @Mixin ChangeOptions admin) {
        setPaused(name, only, true, admin);
    }

    @Command(name = "resume", description = "Undo a pause.")
    void resume(@Mixin SubscriptionName name, @Mixin QueueOptions only, @Mixin ChangeOptions admin) {
        setPaused(name, only, false, admin);
    }

    @Command(name = "lag", description = "Show how far a group is behind in each queue, and who reads it.")
    void lag(
            @Parameters(paramLabel = "GROUP") String name,
            @Parameters(paramLabel = "TOPIC", arity = "0..1") @Nullable String topic,
            @Mixin AdminOptions admin) {
        admin.show(AdminClient.with(path(name) + "/lag", "topic", topic), LagView.class, ConsumerTables::lag);
    }

    @Command(name = "reset", description = "Move a group's offsets in a topic, while its members run.")
    void reset(
            @Mixin SubscriptionName name,
            @Option(names = "--to", paramLabel = "WHEN", description = MOMENT) @Nullable String to,
            @Option(names = "--offset", paramLabel = "N", description = "In place of --to. It needs --queue.") @Nullable
                    Long offset,
            @Mixin QueueOptions only,
            @Option(names = "--member", paramLabel = "NAME", description = "Only this broadcast member.") @Nullable
                    String member,
            @Option(
                            names = {"--preview", "--dry-run"},
                            description = "Show what it would do, and change nothing.")
                    boolean preview,
            @Mixin Confirmation yes,
            @Mixin ReasonOption reason,
            @Mixin AdminOptions admin) {
        CommandFailure.checkUsage((to == null) != (offset == null), "Give either --to or --offset.");
        String path = name.path() + "/reset";
        OffsetReset reset = new OffsetReset(to, offset, only.broker, only.queue, member, null, reason.text);
        ApiChange change = ApiChange.post(path, reset);
        String bounds = yes.bounds;
        if (preview || !yes.isSettled()) {
            bounds = admin.print(
                            change.rehearse(admin.client()),
                            ResetView.class,
                            preview ? ConsumerTables::resetPreview : ConsumerTables::reset)
                    .bounds();
        }
        if (!preview) {
            yes.ask("Reset these offsets?", "A reset skips or repeats messages.", "Nothing was reset.");
            admin.print(change.within(bounds).make(admin.client()), ResetView.class, ConsumerTables::reset);
        }
    }

    @Command(name = "history", description = "Show a group's lag over the last hour.")
    void history(
            @Parameters(paramLabel = "GROUP") String name,
            @Option(names = "--from", paramLabel = "WHEN", description = "Only since " + When.HELP + ".") @Nullable
                    String from,
            @Mixin AdminOptions admin) {
        String path = When.addTo(path(name) + "/history", "from", from);
        admin.show(path, LagHistory.class, HistoryTables::lag);
    }

    @Command(name = "members", description = "List a group's members.")
    void members(@Parameters(paramLabel = "GROUP") String name, @Mixin AdminOptions admin) {
        admin.show(path(name) + "/members", MembersView.class, ConsumerTables::members);
    }

    @Command(name = "member", description = "Show a running consumer's queues, and what it holds.")
    void member(
            @Parameters(paramLabel = "GROUP") String name,
            @Parameters(paramLabel = "MEMBER") String member,
            @Option(names = "--threads", description = "Also print the stack traces of its process.") boolean threads,
            @Mixin AdminOptions admin) {
        admin.show(
                AdminClient.with(path(name) + (threads ? "/member/threads" : "/member"), "id", member),
                MemberStateView.class,
                MemberTables::show);
    }

    @Command(name = "evict", description = "Take a member's queues from it for a while.")
    void evict(
            @Parameters(paramLabel = "GROUP") String name,
            @Parameters(paramLabel = "MEMBER") String member,
            @Option(names = "--for", paramLabel = "TIME", description = "Default: 1m. 0 lets it back in.") @Nullable
                    Duration time,
            @Mixin ChangeOptions admin) {
        Eviction eviction = new Eviction(member, time == null ? null : time.toMillis(), admin.reason());
        admin.make(ApiChange.post(path(name) + "/evict", eviction), GroupView.class, GroupTables::group);
    }

    @Command(name = "rebalance", description = "Take back all of a group's queues, and assign them again.")
    void rebalance(@Parameters(paramLabel = "GROUP") String name, @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post(path(name) + "/rebalance", new Reason(admin.reason())),
                GroupView.class,
                (group, out) -> out.line("The brokers are assigning the queues of " + group.name() + " again."));
    }

    @Command(name = "rebalances", description = "List a group's recent rebalances, with their causes.")
    void rebalances(@Parameters(paramLabel = "GROUP") String name, @Mixin AdminOptions admin) {
        admin.show(path(name) + "/rebalances", RebalancesView.class, ConsumerTables::rebalances);
    }

    private static void setPaused(SubscriptionName name, QueueOptions only, boolean paused, ChangeOptions admin) {
        CommandFailure.checkUsage(only.broker == null || only.queue != null, "--broker needs --queue.");
        ApiChange change = only.queue == null
                ? ApiChange.patch(name.path(), SubscriptionChange.pausing(paused, admin.reason()))
                : ApiChange.post(
                        name.path() + (paused ? "/pause" : "/resume"),
                        new QueueChoice(only.broker, only.queue, admin.reason()));
        admin.make(change, SubscriptionView.class, GroupTables::subscription);
        if (!paused
                && admin.client()
                        .get(path(name.group), GroupView.class)
                        .settings()
                        .paused()) {
            Terminal.warn("The group itself is still paused. Lift that with: sluice group update " + name.group
                    + " --paused=false");
        }
    }

    private static String path(String name) {
        return AdminClient.path("group", name);
    }
}
