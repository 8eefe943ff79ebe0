package io.sluice.cli.topic;

import io.sluice.admin.body.LimitsChange;
import io.sluice.admin.body.RuleChange;
import io.sluice.catalog.policy.Rule;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.LimitsView;
import io.sluice.ops.view.RuleView;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rule", description = "Decide by name what a first send does, and limit new topics.", footer = """

        In a PATTERN, * stands for any text. The one that spells out most of a name wins.

        Examples:
          sluice rule set 'logs-*' create --template bulk
          sluice rule set 'pay-*' require-approval
          sluice rule set '*-test' refuse --note 'use the staging cluster'
          sluice rule list
          sluice rule delete '*-test'
          sluice rule limits --max-topics 5000 --max-per-minute 60\
        """)
public final class RuleCommands {
    @Command(name = "list", description = "List the rules.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/rules", RuleView.class, RuleCommands::print);
    }

    @Command(name = "set", description = "Set the rule for a pattern.")
    void set(
            @Parameters(paramLabel = "PATTERN") String pattern,
            @Parameters(paramLabel = "EFFECT", description = "create, require-approval or refuse.") Rule.Effect effect,
            @Option(names = "--template", paramLabel = "NAME", description = "Default: TBW102.") @Nullable
                    String template,
            @Option(names = "--note", paramLabel = "TEXT", description = "Told to refused senders.") @Nullable
                    String note,
            @Mixin ConditionalOptions admin) {
        ApiChange change = ApiChange.put(
                AdminClient.path("rule", pattern), new RuleChange(effect, template, note, admin.reason()));
        admin.make(change, RuleView.class, (rule, out) -> print(List.of(rule), out));
    }

    @Command(name = "delete", description = "Delete a rule, or the block that 'topic delete --block' left.")
    void delete(@Parameters(paramLabel = "PATTERN") String pattern, @Mixin ConditionalOptions admin) {
        admin.make(
                ApiChange.delete(AdminClient.path("rule", pattern), admin.reason()),
                "Deleted the rule " + pattern + ".");
    }

    @Command(name = "limits", description = "Show the limits on new topics, or change them.")
    void limits(
            @Option(names = "--max-topics", paramLabel = "N", description = "However they are created.") @Nullable
                    Integer maxTopics,
            @Option(names = "--max-per-minute", paramLabel = "N", description = "Of those that sends create.") @Nullable
                    Integer maxPerMinute,
            @Mixin ConditionalOptions admin) {
        if (maxTopics == null && maxPerMinute == null) {
            admin.show("/limits", LimitsView.class, RuleCommands::printLimits);
            return;
        }
        ApiChange change = ApiChange.patch("/limits", new LimitsChange(maxTopics, maxPerMinute, admin.reason()));
        admin.make(change, LimitsView.class, RuleCommands::printLimits);
    }

    private static void print(List<RuleView> rules, Output out) {
        new Columns<>(rules)
                .add("PATTERN", RuleView::pattern)
                .add("EFFECT", RuleView::effect)
                .add("TEMPLATE", RuleView::template)
                .add("VERSION", RuleView::version)
                .add("NOTE", rule -> Objects.toString(rule.note(), ""))
                .printTo(out);
    }

    private static void printLimits(LimitsView limits, Output out) {
        new Table()
                .row("Version", limits.version())
                .row("Topics", limits.topics())
                .row("maxTopics", limits.maxTopics())
                .row("maxPerMinute", limits.maxPerMinute())
                .printTo(out);
    }
}
