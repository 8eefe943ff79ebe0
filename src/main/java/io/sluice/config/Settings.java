package io.sluice.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node's settings, all checked. Immutable.
 *
 * <p>It holds text and parses it at each call, so a part should read its values once, when it is built.
 */
public final class Settings {
    private final Map<String, Assignment> given;
    private final List<String> warnings;
    private final @Nullable Origin origin;

    /** Where settings with a file came from, and can be read again. */
    public record Origin(Path file, Map<String, String> environment, List<String> flags) {
        /** Throws {@link SettingsException} with every problem found. */
        public Settings load() {
            return Settings.load(file, environment, flags);
        }
    }

    private Settings(Map<String, Assignment> given, List<String> warnings, @Nullable Origin origin) {
        this.origin = origin;
        this.given = Map.copyOf(given);
        this.warnings = warnings;
    }

    /**
     * Reads the settings of a process. A flag beats the environment, which beats the file.
     *
     * @param flags each {@code --KEY=VALUE} or {@code KEY=VALUE}
     * @throws SettingsException with every problem found
     */
    public static Settings load(@Nullable Path file, Map<String, String> environment, List<String> flags) {
        SettingProblems findings = new SettingProblems();
        List<Assignment> assignments = new ArrayList<>();
        if (file != null) {
            assignments.addAll(SettingsFile.read(file, findings));
        }
        assignments.addAll(Environment.read(environment, findings));
        assignments.addAll(Flags.read(flags, findings));
        return checked(assignments, findings, file == null ? null : new Origin(file, environment, flags));
    }

    /**
     * The settings of an embedded node, which reads neither a file nor the environment.
     *
     * @throws SettingsException with every problem found
     */
    public static Settings of(Map<String, String> values) {
        List<Assignment> assignments = new ArrayList<>();
        new TreeMap<>(values).forEach((key, value) -> assignments.add(new Assignment(key, value, Source.CODE)));
        return checked(assignments, new SettingProblems(), null);
    }

    /**
     * The value that was given, or else the default.
     *
     * @throws NoSuchElementException if there is neither; use {@link #find} for a setting without a default
     */
    public <T> T get(Setting<T> setting) {
        return setting.parse(text(setting)
                .orElseThrow(() -> new NoSuchElementException(setting + " is not set and has no default")));
    }

    /** These settings under an operator's, which beat all others. Throws {@link SettingsException}. */
    public Settings overriddenBy(Map<String, String> overrides) {
        if (overrides.isEmpty()) {
            return this;
        }
        List<Assignment> assignments = new ArrayList<>(given.values());
        overrides.forEach((key, value) -> assignments.add(new Assignment(key, value, Source.OVERRIDE)));
        return checked(assignments, new SettingProblems(), origin);
    }

    /** The value, only if it was given. */
    public <T> Optional<T> find(Setting<T> setting) {
        return assignment(setting).map(assignment -> setting.parse(assignment.value()));
    }

    /** The value that {@link #get} returns, as it was written. */
    public Optional<String> text(Setting<?> setting) {
        return assignment(setting)
                .map(Assignment::value)
                .or(setting::defaultText)
                .or(() -> Optional.ofNullable(setting.fallback()).flatMap(this::text));
    }

    /** Where the value that {@link #get} returns came from. */
    public Source source(Setting<?> setting) {
        return assignment(setting)
                .map(Assignment::source)
                .or(() -> Optional.ofNullable(setting.fallback()).map(this::source))
                .orElse(Source.DEFAULT);
    }

    /** What the operator should know but need not stop the start: one line each, beginning with its place. */
    public List<String> warnings() {
        return warnings;
    }

    public Optional<Origin> origin() {
        return Optional.ofNullable(origin);
    }

    /** Whether it has a value, good or bad. */
    boolean has(Setting<?> setting) {
        return text(setting).isPresent();
    }

    /** For checks that run beside others: the value, unless there is none or it has been refused already. */
    <T> Optional<T> usable(Setting<T> setting) {
        try {
            return text(setting).map(setting::parse);
        } catch (IllegalArgumentException alreadyReported) {
            return Optional.empty();
        }
    }

    private Optional<Assignment> assignment(Setting<?> setting) {
        return Optional.ofNullable(given.get(setting.name()));
    }

    private static Settings checked(List<Assignment> assignments, SettingProblems findings, @Nullable Origin origin) {
        Map<String, Assignment> given = Resolver.resolve(assignments, findings);
        Combinations.check(new Settings(given, List.of(), null), findings);
        findings.throwIfProblems();
        return new Settings(given, findings.warnings(), origin);
    }
}
