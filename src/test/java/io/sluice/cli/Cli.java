package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Address;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs commands in the test's own process, against a real node, with {@code --admin} added to each. */
public record Cli(Address admin) {
    public record Result(int exit, String out, String err) {
        public Result expect(int code) {
            assertThat(exit).as("%s%s", out, err).isEqualTo(code);
            return this;
        }

        public JsonNode json() {
            return Http.parse(out);
        }
    }

    public static Cli to(TestNode node) {
        return new Cli(node.node().adminAddress());
    }

    /** The line is split at its spaces, and each of {@code more} is one word. */
    public Result run(String line, String... more) {
        return pipe("", line, more);
    }

    /** What a command that must succeed prints. */
    public String ok(String line, String... more) {
        return run(line, more).expect(Exit.OK).out();
    }

    public Result pipe(String input, String line, String... more) {
        String[] words = Stream.of(line.split(" "), more, new String[] {"--admin", admin.toString()})
                .flatMap(Stream::of)
                .toArray(String[]::new);
        return execute(input, words);
    }

    public static CommandLine everyCommand() {
        return Commands.tree();
    }

    /** With just these words. */
    public static Result execute(String input, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, new PrintStream(err, true, UTF_8));
        int exit = terminal.around(() -> Commands.tree(words).execute(words));
        return new Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** As a shell would split a line, up to a redirection or a remark. */
    static String[] words(String line) {
        return Pattern.compile("'([^']*)'|(\\S+)")
                .matcher(line.split(" +[>(#|] ?|\\)$", 2)[0])
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toArray(String[]::new);
    }
}
