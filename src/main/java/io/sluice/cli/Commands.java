package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import io.sluice.admin.Version;
import io.sluice.config.Units;
import io.sluice.model.Address;
import io.sluice.model.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of commands, and how their failures reach the user. */
@Command(
        name = "sluice",
        description = "A reactive message broker that RocketMQ applications use unchanged.",
        subcommands = {
            StartHelp.class,
            Demo.class,
            Send.class,
            Consume.class,
            TopicCommands.class,
            GroupCommands.class,
            BrokerCommands.class,
            NodeCommands.class,
            Bench.class,
            StoreCommands.class
        },
        footer = """

                Examples:
                  sluice demo
                  sluice start
                  echo hello | sluice send greetings
                  sluice consume greetings --count 1
                  sluice topic show greetings

                Exit codes: 0 done, 1 refused or failed, 2 bad command line or settings,
                3 node unreachable, 4 no such topic, 5 a message may or may not be stored.\
                """)
final class Commands {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    static int run(String... args) {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        Logging.toStandardError(Level.ERROR);
        CommandLine line = new CommandLine(new Commands())
                // A message may begin with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Address.class, converter(Address::parse))
                .registerConverter(Duration.class, converter(Units::parseDuration))
                .setParameterExceptionHandler((failure, words) -> misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> Failures.report(failure));
        line.getCommandSpec().version("Sluice " + Version.current());
        return line.execute(args);
    }

    static <T> ITypeConverter<T> converter(Function<String, T> parse) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static int misused(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        PrintWriter err = command.getErr();
        if (!command.getSubcommands().isEmpty() && !(failure instanceof UnmatchedArgumentException)) {
            command.usage(err);
            return Exit.USAGE;
        }
        err.println("sluice: " + Text.escape(String.valueOf(failure.getMessage())));
        UnmatchedArgumentException.printSuggestions(failure, err);
        err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        return Exit.USAGE;
    }
}
