package io.sluice.config;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One setting: its key, its default and how its value is read. {@link Keys} has them all.
 *
 * @param defaultValue as a user would write it; null if there is none, or if it is the value of {@code fallback}
 */
public record Setting<T>(
        String name,
        @Nullable String defaultValue,
        @Nullable Setting<T> fallback,
        Function<String, T> parser,
        boolean isPath,
        String description) {

    public Optional<String> defaultText() {
        return Optional.ofNullable(defaultValue);
    }

    /** The variable that sets this: {@code SLUICE_LISTEN_PORT} for {@code listenPort}. */
    public String environmentName() {
        return Environment.variableFor(name);
    }

    /**
     * Reads a value of this setting.
     *
     * @throws IllegalArgumentException with the value and what it should be
     */
    public T parse(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("The value is missing. Give one, or leave the setting out.");
        }
        if (FileText.isUndecoded(text)) {
            throw new IllegalArgumentException("The value " + FileText.UNDECODED);
        }
        return parser.apply(text);
    }

    @Override
    public String toString() {
        return name;
    }

    /** The time that a number without a unit stands for, with its unit; null for any other value. */
    public @Nullable String meaningOf(String text) {
        return text.matches("0*[1-9][0-9]*") && parse(text) instanceof Duration time
                ? Units.formatDuration(time)
                : null;
    }
}
