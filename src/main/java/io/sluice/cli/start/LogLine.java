package io.sluice.cli.start;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.core.LayoutBase;
import io.sluice.model.Text;
import java.time.Instant;

/** One line for each event, with its exception, so that no text in it can pass for another event. */
final class LogLine extends LayoutBase<ILoggingEvent> {
    private static final int MAX_CAUSES = 5;
    private static final int MAX_FRAMES = 8;

    @Override
    public String doLayout(ILoggingEvent event) {
        String logger = event.getLoggerName();
        String time = Instant.ofEpochMilli(event.getTimeStamp()).toString();
        StringBuilder line = new StringBuilder(time.contains(".") ? time : time.replace("Z", ".000Z"))
                .append(' ')
                .append((event.getLevel() + " "), 0, "ERROR".length())
                .append(' ')
                .append(logger, logger.lastIndexOf('.') + 1, logger.length())
                .append(": ")
                .append(event.getFormattedMessage());
        IThrowableProxy cause = event.getThrowableProxy();
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            line.append(" | ").append(cause.getClassName()).append(": ").append(cause.getMessage());
            StackTraceElementProxy[] frames = cause.getStackTraceElementProxyArray();
            for (int i = 0; i < Math.min(frames.length, MAX_FRAMES); i++) {
                line.append(' ').append(frames[i]);
            }
        }
        return Text.escape(line.toString()) + System.lineSeparator();
    }
}
