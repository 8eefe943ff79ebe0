package io.sluice.cli.start;

import ch.qos.logback.classic.Level;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.config.Keys;
import io.sluice.config.LogFormat;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.node.internal.Machine;
import io.sluice.node.internal.RunningNode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node until the process is told to stop. */
public final class Server {
    public static final String READY = "Sluice is ready";

    private Server() {}

    /** Call it first in {@code main}, before any class logs or loads Netty. */
    public static void prepareProcess() {
        Logging.chooseLogback();
        // With the manifest's Add-Opens, this lets Netty take direct memory without filling it with zeros first.
        System.getProperties().putIfAbsent("io.netty.tryReflectionSetAccessible", "true");
    }

    /** Takes the arguments after {@code start}, and returns the exit code. */
    public static int run(List<String> words) {
        // Reading the settings loads libraries, which Logback would let chatter until it is set up.
        Logging.toStandardError(Level.WARN, LogFormat.TEXT);
        return StopSignal.during(StopSignal.FOR_EVER, stop -> {
            Settings settings;
            try {
                StartArguments arguments = StartArguments.parse(words);
                settings = Settings.load(arguments.file(), System.getenv(), arguments.flags());
            } catch (IllegalArgumentException e) {
                System.err.println(e.getMessage());
                return Exit.USAGE;
            }
            return serve(settings, stop);
        });
    }

    private static int serve(Settings settings, StopSignal stop) {
        LogFormat format = settings.get(Keys.LOG_FORMAT);
        Logging.toStandardError(Level.INFO, format);
        Logging.warnOfMissingSetUp();
        // A collector reads both streams, so beside a log in JSON nothing else may be printed.
        Logger log = LoggerFactory.getLogger(Server.class);
        boolean json = format == LogFormat.JSON;
        Consumer<String> say = json
                ? text -> log.info("{}", text.strip().replaceAll("\n *", "; ").replaceAll(" +", " "))
                : System.out::println;
        Consumer<String> complain = json ? text -> log.error("{}", text) : System.err::println;
        RunningNode node;
        try {
            node = RunningNode.start(settings, Machine.local(), stop::isReceived);
        } catch (InterruptedIOException stopped) {
            say.accept("Sluice has stopped");
            return Exit.OK;
        } catch (IOException | UncheckedIOException | SluiceException e) {
            String where = e instanceof FileSystemException ? " The data directory is set by storePathRootDir." : "";
            complain.accept("Sluice cannot start: " + FailureReporter.describe(e) + where);
            return Exit.FAILED;
        }
        if (!stop.isReceived()) {
            say.accept(banner(node, settings));
            stop.awaitOr(node.expelled());
        }
        boolean clean = node.stop() && !node.expelled().isDone();
        say.accept(clean ? "Sluice has stopped" : "Sluice has stopped, with errors");
        return clean ? Exit.OK : Exit.FAILED;
    }

    private static String banner(RunningNode node, Settings settings) {
        Set<Role> roles = settings.get(Keys.ROLES);
        Path data = settings.get(Keys.STORE_PATH_ROOT_DIR).toAbsolutePath().normalize();
        StringBuilder text = new StringBuilder();
        if (roles.contains(Role.NAMESRV)) {
            text.append("  name server  ").append(node.namesrvAddress()).append('\n');
        }
        if (node.holdsBroker()) {
            text.append("  broker       ")
                    .append(node.brokerAddress())
                    .append(node.servesBroker() ? "\n" : " (a replica)\n");
        }
        if (roles.contains(Role.ADMIN)) {
            text.append("  HTTP API     ").append(node.adminUrl()).append('\n');
            text.append("  console      ").append(node.adminUrl()).append("/\n");
        }
        if (node.metricsAddress() != null) {
            text.append("  metrics      http://").append(node.metricsAddress()).append("/metrics\n");
        }
        if (node.clusterAddress() != null) {
            text.append("  cluster      ").append(node.clusterAddress()).append('\n');
        }
        text.append("  data         ").append(Text.escape(data.toString())).append('\n');
        return text.append(READY).toString();
    }
}
