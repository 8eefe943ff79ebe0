package io.sluice.config;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One setting: its key, its default and how its value is read. {@link Keys} has them all. */
public final class Setting<T> {
    private final String name;
    private final @Nullable String defaultText;
    private final @Nullable Setting<T> fallback;
    private final Function<String, T> parser;
    private final boolean isPath;
    private final String description;

    Setting(
            String name,
            @Nullable String defaultText,
            @Nullable Setting<T> fallback,
            Function<String, T> parser,
            boolean isPath,
            String description) {
        this.name = name;
        this.defaultText = defaultText;
        this.fallback = fallback;
        this.parser = parser;
        this.isPath = isPath;
        this.description = description;
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    /** The default as a user would write it. Empty if there is none, or if it is another setting's value. */
    public Optional<String> defaultText() {
        return Optional.ofNullable(defaultText);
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

    /** Whether its value names a file or a directory. */
    boolean isPath() {
        return isPath;
    }

    Optional<Setting<T>> fallback() {
        return Optional.ofNullable(fallback);
    }

    @Override
    public String toString() {
        return name;
    }
}
