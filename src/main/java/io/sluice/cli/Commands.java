package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import io.sluice.admin.Version;
import io.sluice.admin.body.Json;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.policy.Rule;
import io.sluice.cli.bench.Bench;
import io.sluice.cli.cluster.AlertCommands;
import io.sluice.cli.cluster.Audit;
import io.sluice.cli.cluster.BrokerCommands;
import io.sluice.cli.cluster.ClientCommands;
import io.sluice.cli.cluster.ConfigCommands;
import io.sluice.cli.cluster.NodeCommands;
import io.sluice.cli.demo.Demo;
import io.sluice.cli.group.GroupCommands;
import io.sluice.cli.message.Consume;
import io.sluice.cli.message.MessageCommands;
import io.sluice.cli.message.Send;
import io.sluice.cli.message.TransactionCommands;
import io.sluice.cli.migrate.Import;
import io.sluice.cli.start.Logging;
import io.sluice.cli.start.StartHelp;
import io.sluice.cli.store.StoreCommands;
import io.sluice.cli.terminal.Converter;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Terminal;
import io.sluice.cli.topic.BaselineCommands;
import io.sluice.cli.topic.RequestCommands;
import io.sluice.cli.topic.RuleCommands;
import io.sluice.cli.topic.TemplateCommands;
import io.sluice.cli.topic.TopicCommands;
import io.sluice.cli.user.QuotaCommands;
import io.sluice.cli.user.UserCommands;
import io.sluice.config.LogFormat;
import io.sluice.config.Nearest;
import io.sluice.config.Units;
import io.sluice.model.Address;
import io.sluice.model.Text;
import io.sluice.ops.topic.TopicFilter;
import io.sluice.ops.view.Alert;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The tree of commands, and how their failures reach the user. */
@Command(
        name = "sluice",
        description = "A reactive message broker that RocketMQ applications use unchanged.",
        footer = """

                Examples:
                  sluice demo
                  sluice start
                  echo hello | sluice send greetings
                  sluice consume greetings --count 1
                  sluice topic show greetings

                Exit codes: 0 done, 1 refused or failed, 2 bad command line or settings,
                3 node unreachable, 4 nothing found, 5 a message may or may not be stored.\
                """)
final class Commands {
    private static final int MAX_TYPOS = 2;
    private static final List<Class<?>> ALL = List.of(
            StartHelp.class,
            Demo.class,
            Send.class,
            Consume.class,
            TopicCommands.class,
            RequestCommands.class,
            RuleCommands.class,
            TemplateCommands.class,
            BaselineCommands.class,
            MessageCommands.class,
            TransactionCommands.class,
            GroupCommands.class,
            BrokerCommands.class,
            NodeCommands.class,
            ClientCommands.class,
            ConfigCommands.class,
            UserCommands.class,
            QuotaCommands.class,
            AlertCommands.class,
            Audit.class,
            Import.class,
            Bench.class,
            StoreCommands.class,
            Completion.class);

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
        System.setErr(Terminal.current().err());
        Logging.toStandardError(Level.ERROR, LogFormat.TEXT);
        return tree(args).execute(args);
    }

    /** With only the branch that the words name, if they name one, since building them all takes long. */
    static CommandLine tree(String... words) {
        List<Class<?>> named = ALL.stream()
                .filter(type -> words.length > 0
                        && type.getAnnotation(Command.class).name().equals(words[0]))
                .toList();
        CommandLine line = new CommandLine(new Commands());
        (named.isEmpty() ? ALL : named).forEach(line::addSubcommand);
        line
                // A message may begin with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Address.class, new Converter<>(Address::parse))
                .registerConverter(AddressRange.class, AddressRange::parse)
                .registerConverter(Duration.class, new Converter<>(Units::parseDuration))
                .setOut(new PrintWriter(Terminal.current().out(), true, UTF_8))
                .setErr(new PrintWriter(Terminal.current().err(), true, UTF_8))
                .setParameterExceptionHandler((failure, given) -> misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> FailureReporter.report(failure));
        Stream.of(
                        Broker.Kind.class,
                        Broker.Mode.class,
                        Topic.Origin.class,
                        TopicFilter.Order.class,
                        Rule.Effect.class,
                        User.Role.class,
                        Right.class,
                        Grant.Kind.class,
                        TopicRequest.Status.class,
                        Alert.Kind.class,
                        AuditEntry.Action.class)
                .forEach(type -> nameAsInApi(line, type));
        line.getCommandSpec().version("Sluice " + Version.current());
        shareExamples(line);
        return line;
    }

    /** A command without examples of its own shows those of its parent that are about it. */
    private static void shareExamples(CommandLine parent) {
        String footer = String.join("\n", parent.getCommandSpec().usageMessage().footer());
        for (CommandLine command : parent.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            List<String> own = footer.lines()
                    .filter(line -> (line + " ").contains(" " + spec.qualifiedName() + " "))
                    .toList();
            if (spec.usageMessage().footer().length == 0 && !own.isEmpty()) {
                spec.usageMessage().footer("", own.size() == 1 ? "Example:" : "Examples:", String.join("\n", own));
            }
            shareExamples(command);
        }
    }

    private static <E extends Enum<?>> void nameAsInApi(CommandLine line, Class<E> type) {
        List<String> names = Json.names(type);
        line.registerConverter(type, text -> {
            if (!names.contains(text)) {
                throw new TypeConversionException(Text.quote(text) + " is not one of " + String.join(", ", names));
            }
            return type.getEnumConstants()[names.indexOf(text)];
        });
    }

    private static int misused(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        PrintWriter err = command.getErr();
        if (!command.getSubcommands().isEmpty() && !(failure instanceof UnmatchedArgumentException)) {
            command.usage(err);
            return Exit.USAGE;
        }
        err.println("sluice: " + Text.escape(String.valueOf(failure.getMessage())));
        Optional<String> meant = nearestCommand(failure);
        if (meant.isPresent()) {
            err.println("Did you mean: " + command.getCommandSpec().qualifiedName() + " " + meant.get() + "?");
        } else {
            UnmatchedArgumentException.printSuggestions(failure, err);
        }
        err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        return Exit.USAGE;
    }

    /** Picocli compares pairs of letters, and so misses two that were swapped. */
    private static Optional<String> nearestCommand(ParameterException failure) {
        if (!(failure instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return Optional.empty();
        }
        String typed = unmatched.getUnmatched().get(0);
        return Nearest.to(typed, failure.getCommandLine().getSubcommands().keySet(), length -> MAX_TYPOS);
    }
}
