package io.sluice.cli.start;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import io.sluice.config.LogFormat;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.LoggerFactory;

/** Sets logging up in code: the jar then imposes none on a program that embeds it, and no XML is parsed at start. */
public final class Logging {
    private static final String SET_UP_PROPERTY = "logback.configurationFile";

    private Logging() {}

    /** Call it before anything logs. The jar hides Logback from SLF4J, or it would take over in applications. */
    static void chooseLogback() {
        System.getProperties().putIfAbsent("slf4j.provider", "ch.qos.logback.classic.spi.LogbackServiceProvider");
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
    }

    /** Call it once logging is set up. Logback itself says nothing of a file that is not there. */
    static void warnOfMissingSetUp() {
        String named = System.getProperty(SET_UP_PROPERTY);
        if (named != null && !hasOwnSetUp()) {
            LoggerFactory.getLogger(Logging.class).warn("{} is ignored: there is no file {}.", SET_UP_PROPERTY, named);
        }
    }

    /** Libraries log only warnings. {@code -Dlogback.configurationFile} replaces all of this. */
    public static void toStandardError(Level level, LogFormat format) {
        if (hasOwnSetUp() || !(LoggerFactory.getILoggerFactory() instanceof LoggerContext context)) {
            return;
        }
        context.reset();
        System.setProperty("hazelcast.logging.type", "slf4j"); // for what it says before it has read its configuration

        Encoder<ILoggingEvent> encoder = format == LogFormat.JSON ? json() : text();
        encoder.setContext(context);
        encoder.start();

        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();

        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
        root.addAppender(appender);
        // It warns of the registry that is filled in at the first scrape, and of a gauge that Vert.x registers twice.
        context.getLogger("io.micrometer").setLevel(Level.ERROR);
        // These warn several times a second while a node is down, which Sluice says once.
        quieten(context, Level.ERROR, "org.apache.ratis", "io.vertx.core.eventbus");
        // These log errors that need nobody: a frozen member has come back, the event bus has lost a connection, a
        // heartbeat has reached a voter that is stopping. Raft's log and state machine have loggers of their own.
        quieten(
                context,
                Level.OFF,
                "com.hazelcast",
                "io.vertx.core.net.impl.ConnectionBase",
                "org.apache.ratis.server.RaftServer$Division");
        context.getLogger("io.sluice").setLevel(Level.toLevel(System.getProperty("sluice.log.level"), level));
        Thread.setDefaultUncaughtExceptionHandler(Logging::report);
    }

    /** Logback also takes a URL. */
    private static boolean hasOwnSetUp() {
        String named = System.getProperty(SET_UP_PROPERTY);
        return named != null && (named.contains(":") || new File(named).isFile());
    }

    private static void report(Thread thread, Throwable failure) {
        // Vert.x does not wait for its workers when it closes, and they then find their event loop gone.
        if (!(failure instanceof RejectedExecutionException)) {
            LoggerFactory.getLogger(Logging.class).error("The thread {} has died", thread.getName(), failure);
        }
    }

    private static Encoder<ILoggingEvent> text() {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setLayout(new LogLine());
        return encoder;
    }

    static Encoder<ILoggingEvent> json() {
        JsonEncoder encoder = new JsonEncoder();
        encoder.setWithSequenceNumber(false);
        encoder.setWithNanoseconds(false);
        encoder.setWithContext(false);
        encoder.setWithMDC(false);
        encoder.setWithMessage(false);
        encoder.setWithArguments(false);
        encoder.setWithFormattedMessage(true);
        return encoder;
    }

    private static void quieten(LoggerContext context, Level level, String... clusterLibraries) {
        for (String name : clusterLibraries) {
            context.getLogger(name).setLevel(Level.toLevel(System.getProperty("sluice.cluster.log.level"), level));
        }
    }
}
