package io.sluice.cli.topic;

import io.sluice.admin.body.BaselineChange;
import io.sluice.admin.body.NewBaseline;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.cli.terminal.Terminal;
import io.sluice.cli.terminal.TextFile;
import io.sluice.ops.view.BaselineView;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "baseline",
        description = "Keep the list of topics that are meant to exist. Others are wild.",
        footer = """

        Examples:
          sluice baseline set topics.yaml
          sluice baseline set inventory.csv --column 'MQ topic' --dry-run
          sluice baseline add orders refunds
          sluice baseline remove refunds
          sluice baseline show
          sluice baseline list --missing
          sluice baseline clear --yes
          sluice topic list --wild\
        """)
public final class BaselineCommands {
    private static final String PATH = "/baseline";

    @Command(name = "show", description = "Count its names, and the topics that are wild or missing.")
    void show(@Mixin AdminOptions admin) {
        admin.show(PATH, BaselineView.class, BaselineCommands::print);
    }

    @Command(name = "list", description = "List its names, one a line.")
    void list(
            @Option(names = "--missing", description = "Only those that no topic has.") boolean missing,
            @Mixin AdminOptions admin) {
        admin.printAll(
                AdminClient.with(PATH + "/names", "exists", missing ? "false" : null),
                BaselineView.Entry.class,
                (entries, out) -> entries.forEach(entry -> out.line(entry.name())));
    }

    @Command(name = "set", description = "Replace it from a file: an export, one name a line, or a CSV column.")
    void set(
            @Parameters(paramLabel = "FILE", description = "- is standard input.") String file,
            @Option(
                            names = "--column",
                            paramLabel = "HEADING|N",
                            description = "Default: the one headed topic or name.")
                    @Nullable
                    String column,
            @Mixin ConditionalOptions admin) {
        NewBaseline baseline =
                new NewBaseline(new NameList(TextFile.read(file), column, Terminal::warn).read(), admin.reason());
        admin.make(ApiChange.put(PATH, baseline), BaselineView.class, BaselineCommands::print);
    }

    @Command(name = "add", description = "Add names to it.")
    void add(@Parameters(paramLabel = "NAME", arity = "1..*") List<String> names, @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.patch(PATH, new BaselineChange(names, null, admin.reason())),
                BaselineView.class,
                BaselineCommands::print);
    }

    @Command(name = "remove", description = "Take names out of it.")
    void remove(@Parameters(paramLabel = "NAME", arity = "1..*") List<String> names, @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.patch(PATH, new BaselineChange(null, names, admin.reason())),
                BaselineView.class,
                BaselineCommands::print);
    }

    @Command(name = "clear", description = "Have no baseline, so that no topic is wild.")
    void clear(@Mixin Confirmation yes, @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.put(PATH, new NewBaseline(List.of(), admin.reason()));
        ApiChange confirmed = admin.confirm(
                change, yes, "Forget the baseline?", "Clearing the baseline forgets its names.", "It was kept.");
        admin.make(confirmed, BaselineView.class, BaselineCommands::print);
    }

    private static void print(BaselineView baseline, Output out) {
        if (baseline.names() == 0) {
            out.line("There is no baseline. Give one with: sluice baseline set FILE");
            return;
        }
        new Table()
                .row("Version", baseline.version())
                .row("Names", baseline.names())
                .row("Wild topics", baseline.wild())
                .row("Names without a topic", baseline.missing())
                .printTo(out);
    }
}
