package io.sluice.config;

import java.util.ArrayList;
import java.util.List;

/** Gathers what is wrong with the settings, so that one failed start reports all of it. */
final class SettingProblems {
    /** Of problems, and of warnings. More than this means the wrong file, and would bury the first ones. */
    static final int MAX_REPORTED = 100;

    private final List<String> problems = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    void problem(Source source, String message) {
        problems.add(source + ": " + message);
    }

    void warning(Source source, String message) {
        warnings.add(source + ": " + message);
    }

    /** Whether so much is wrong that a costly hint would be wasted. */
    boolean isFull() {
        return problems.size() >= MAX_REPORTED || warnings.size() >= MAX_REPORTED;
    }

    List<String> warnings() {
        return capped(warnings, "warnings");
    }

    void throwIfProblems() {
        if (!problems.isEmpty()) {
            throw new SettingsException(capped(problems, "problems"));
        }
    }

    private static List<String> capped(List<String> lines, String kind) {
        List<String> shown = new ArrayList<>(lines.subList(0, Math.min(lines.size(), MAX_REPORTED)));
        if (lines.size() > MAX_REPORTED) {
            shown.add("... and " + (lines.size() - MAX_REPORTED) + " more " + kind + ".");
        }
        return List.copyOf(shown);
    }
}
