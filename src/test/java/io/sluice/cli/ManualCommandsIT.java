package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.start.StartArguments;
import io.sluice.cli.terminal.Exit;
import io.sluice.config.Settings;
import io.sluice.model.SqlFilter;
import io.sluice.protocol.remoting.Mqadmin;
import io.sluice.testing.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.tools.command.SubCommand;
import org.apache.rocketmq.tools.command.broker.UpdateBrokerConfigSubCommand;
import org.apache.rocketmq.tools.command.topic.UpdateTopicSubCommand;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's commands, as it prints them, on a cluster. Those of {@code start} and {@code demo} would take fixed
 * ports, so they are only read, and {@link StartIT} and {@link CommandsIT} run their like.
 */
class ManualCommandsIT {
    /** These need a container engine, root or hours. {@link TarballIT} follows the installation. */
    private static final List<String> PAGES_LEFT_OUT = List.of("deploy.md", "install.md", "performance.md");

    /** The shop has no replicas, and nobody reads what a drain waits for. */
    private static final Map<String, String> REFUSALS =
            Map.of("broker handover", "No other replica", "broker remove", "waiting to be read");

    @TempDir
    static Path directory;

    private static ManualShop shop;

    @BeforeAll
    static void open() throws IOException {
        shop = new ManualShop(directory);
    }

    @AfterAll
    static void close() {
        shop.close();
    }

    static List<Listing> listings() throws IOException {
        return Listing.in("sh").stream()
                .filter(listing -> PAGES_LEFT_OUT.stream().noneMatch(listing::isOn))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("listings")
    void eachCommandWorks(Listing listing) throws Exception {
        shop.prepareFor(listing);
        String variables = "";
        for (String printed : listing.commands()) {
            String command = shop.fill(printed).replaceFirst("^bin/", "");
            if (command.matches("(export )?[A-Z_]+=.*")) {
                variables += command + "\n";
            } else if (command.matches("curl .*|.*sluice (send|consume) .*")) {
                inShell(variables + command);
            } else if (command.startsWith("mqadmin ")) {
                mqadmin(command);
            } else if (!command.startsWith("mvn ")) {
                assertThat(command).startsWith("sluice ");
                sluice(command.substring("sluice ".length()));
            }
        }
    }

    @Test
    void theManifestApplies() throws IOException {
        Listing manifest = Listing.in("yaml").stream()
                .filter(listing -> listing.isOn("topics.md"))
                .findFirst()
                .orElseThrow();
        shop.prepareFor(manifest);

        shop.cli().pipe(manifest.text(), "topic apply -").expect(Exit.OK);

        assertThat(shop.cli().ok("topic show audit")).contains("broker-a");
    }

    @Test
    void theSettingsLoad() throws IOException {
        for (Listing listing : Listing.in("properties")) {
            Path file = Files.writeString(directory.resolve("sluice.conf"), listing.text());

            assertThat(Settings.load(file, Map.of(), List.of()).warnings())
                    .allMatch(warning -> warning.contains("NO ACCESS CONTROL"));
        }
    }

    @Test
    void theFilterIsAccepted() throws IOException {
        for (Listing listing : Listing.in("sql")) {
            assertThat(SqlFilter.parse(listing.text().strip()).acceptsAll()).isFalse();
        }
    }

    private static void sluice(String command) throws IOException {
        String[] words = Cli.words(command);
        switch (words[0]) {
            case "start" -> readSettings(command.replaceFirst("-c (\\w)\\.conf", "-c conf/cluster/node-$1.conf"));
            case "demo" -> Commands.tree(words).parseArgs(words);
            case "store" -> Cli.execute("", words).expect(Exit.OK);
            default -> call(command, words);
        }
    }

    private static void readSettings(String command) {
        String[] words = Cli.words(command);
        StartArguments arguments = StartArguments.parse(List.of(words).subList(1, words.length));
        assertThat(Settings.load(arguments.file(), Map.of(), arguments.flags()).warnings())
                .as(command)
                .isEmpty();
    }

    private static void call(String command, String[] words) throws IOException {
        Stream<String> end = command.startsWith("message tail") ? Stream.of("--from=1h", "--count=1") : Stream.of();
        if (command.matches("node (drain|remove) .*")) {
            end = Stream.of("--dry-run"); // or brokers would be moving during the next listings
        }
        String[] rest = Stream.concat(Arrays.stream(words).skip(1), end).toArray(String[]::new);
        Cli.Result result = shop.cli().run(words[0], rest);
        if (result.err().contains("--yes")) { // a reader would be asked
            result = shop.cli()
                    .run(
                            words[0],
                            Stream.concat(Stream.of(rest), Stream.of("--yes")).toArray(String[]::new));
        }
        String refusal = REFUSALS.get(words[0] + " " + words[1]);
        assertThat(result.exit())
                .as("%s: %s", command, result.err())
                .isEqualTo(refusal == null ? Exit.OK : Exit.FAILED);
        if (refusal != null) {
            assertThat(result.err()).contains(refusal);
        } else if (command.contains(" > ")) {
            Files.writeString(directory.resolve(command.split(" > ")[1]), result.out());
        }
    }

    /** What would follow a file or a topic for ever is given an end. */
    private static void inShell(String command) throws Exception {
        String script = """
                set -eo pipefail
                sluice() { "%s" "$@"; }
                curl() { command curl --silent --show-error --fail-with-body --noproxy '*' "$@"; }
                %s
                """.formatted(
                        Launched.LAUNCHER, command.replace("tail -f", "tail").replace("curl -N", "curl -m 2 -N"));
        ProcessBuilder bash = Launched.command(directory).command("bash", "-c", script);
        bash.environment().put("NAMESRV_ADDR", shop.namesrv());
        int curlTimedOut = 28;
        assertThat(Launched.start(bash)
                        .exits(command.contains("curl -N") ? curlTimedOut : 0)
                        .out())
                .doesNotContain("about:blank");
    }

    private static void mqadmin(String command) throws Exception {
        String[] parts = command.replace(" -n " + shop.namesrv(), "").split(" ", 3);
        SubCommand tool = Stream.of(new UpdateTopicSubCommand(), new UpdateBrokerConfigSubCommand())
                .filter(each -> each.commandName().equals(parts[1]))
                .findFirst()
                .orElseThrow();
        assertThat(new Mqadmin(shop.namesrv()).run(tool, parts[2])).contains("success");
    }
}
