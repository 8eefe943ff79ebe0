package io.sluice.config;

import java.util.List;

/** The settings cannot be used. The message has one line for each problem, which begins with its place. */
public final class SettingsException extends IllegalArgumentException {
    private final List<String> problems;

    SettingsException(List<String> problems) {
        super(String.join("\n", problems));
        this.problems = List.copyOf(problems);
    }

    public List<String> problems() {
        return problems;
    }
}
