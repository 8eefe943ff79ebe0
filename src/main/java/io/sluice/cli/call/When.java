package io.sluice.cli.call;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.config.Units;
import io.sluice.model.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** A time on the command line. */
public final class When {
    public static final String HELP = "a time such as 2026-01-31T09:00:00Z, or an age such as 15m";

    private When() {}

    public static Instant parse(String option, String text, String alternatives) {
        try {
            Instant time = text.contains(":")
                    ? OffsetDateTime.parse(text).toInstant()
                    : Instant.now().minus(Units.parseDuration(text));
            return Instant.ofEpochMilli(time.toEpochMilli());
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new CommandFailure(
                    Exit.USAGE, "%s is %s. Write %s%s.".formatted(option, Text.quote(text), alternatives, HELP));
        }
    }

    /** Adds the option, if it was given, as the query parameter of the same name. */
    public static String addTo(String path, String name, @Nullable String text) {
        return text == null
                ? path
                : AdminClient.with(path, name, parse("--" + name, text, "").toString());
    }
}
