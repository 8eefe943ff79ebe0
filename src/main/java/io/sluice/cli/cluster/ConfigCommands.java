package io.sluice.cli.cluster;

import io.sluice.admin.body.ConfigChange;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.view.ConfigView;
import io.sluice.ops.view.SettingView;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "config", description = "Show and change the settings of running nodes.", footer = """

        Examples:
          sluice config list --node broker-b
          sluice config get autoCreateTopicEnable
          sluice config set autoCreateTopicEnable=false --reason 'topics are reviewed'
          sluice config unset autoCreateTopicEnable\
        """)
public final class ConfigCommands {
    /** Whose settings. */
    static final class NodeOption {
        @Option(
                names = "--node",
                paramLabel = "NAME",
                description = "A broker's name or a node's address. Default: the node that is asked.")
        @Nullable
        String name;

        String on(String path) {
            return AdminClient.with(path, "node", name);
        }
    }

    @Command(name = "list", description = "List a node's settings, and where each value comes from.")
    void list(@Mixin NodeOption node, @Mixin AdminOptions admin) {
        admin.show(node.on("/config"), ConfigView.class, (config, out) -> table(config, name -> true, out));
    }

    @Command(name = "get", description = "Print one setting's value.")
    void get(@Parameters(paramLabel = "KEY") String key, @Mixin NodeOption node, @Mixin AdminOptions admin) {
        CommandFailure.checkUsage(!key.matches("\\.{0,2}"), Text.quote(key) + " is not a setting.");
        admin.show(
                node.on("/config/" + AdminClient.encode(key)),
                SettingView.class,
                (setting, out) -> out.line(Objects.requireNonNullElse(setting.value(), "")));
    }

    @Command(name = "set", description = "Change settings, all or none. The change survives restarts.")
    void set(
            @Parameters(paramLabel = "KEY=VALUE", arity = "1..*") List<String> pairs,
            @Mixin NodeOption node,
            @Mixin ConditionalOptions admin) {
        Map<String, String> values = new TreeMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            CommandFailure.checkUsage(parts.length == 2, Text.quote(pair) + " is not KEY=VALUE.");
            CommandFailure.checkUsage(
                    values.put(parts[0], parts[1]) == null, Text.quote(parts[0]) + " is given twice.");
        }
        change(new ConfigChange(values, null, admin.reason()), values.keySet(), node, admin);
    }

    @Command(name = "unset", description = "Go back to what the node's own settings say, or to the default.")
    void unset(
            @Parameters(paramLabel = "KEY", arity = "1..*") List<String> keys,
            @Mixin NodeOption node,
            @Mixin ConditionalOptions admin) {
        change(new ConfigChange(null, keys, admin.reason()), keys, node, admin);
    }

    private static void change(
            ConfigChange change, Collection<String> keys, NodeOption node, ConditionalOptions admin) {
        admin.make(
                ApiChange.patch(node.on("/config"), change),
                ConfigView.class,
                (config, out) -> table(config, keys::contains, out));
    }

    private static void table(ConfigView config, Predicate<String> shown, Output out) {
        Table table = new Table().row("KEY", "VALUE", "SCOPE", "SOURCE");
        config.settings().stream()
                .filter(setting -> shown.test(setting.name()))
                .forEach(setting -> table.row(
                        setting.name(),
                        setting.meaning() == null ? setting.value() : setting.value() + " (" + setting.meaning() + ")",
                        setting.scope(),
                        setting.place()
                                + (setting.afterRestart() == null
                                        ? ""
                                        : "; " + Text.quote(setting.afterRestart()) + " after a restart")));
        table.printTo(out);
        out.line("");
        out.line("Settings of %s, at version %s.".formatted(config.node(), config.version()));
        if (config.error() != null) {
            out.line(config.error() + " Its own settings are not shown.");
        }
    }
}
