package io.sluice.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads {@code SLUICE_*} variables into assignments. */
final class Environment {
    private static final String PREFIX = "SLUICE_";
    private static final Set<String> LAUNCHER_VARIABLES =
            Set.of("SLUICE_HOME", "SLUICE_JAVA_OPTS", "SLUICE_CREDENTIALS", "SLUICE_TOKEN");

    private Environment() {}

    static String variableFor(String key) {
        return PREFIX + key.replaceAll("(?<=[a-z0-9])(?=[A-Z])|\\.", "_").toUpperCase(Locale.ROOT);
    }

    static List<Assignment> read(Map<String, String> environment, SettingProblems findings) {
        List<Assignment> assignments = new ArrayList<>();
        for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
            String name = variable.getKey();
            String value = Typography.strip(variable.getValue());
            // Compose files and charts pass an empty variable for one that is not set.
            if (!name.startsWith(PREFIX) || LAUNCHER_VARIABLES.contains(name) || value.isEmpty()) {
                continue;
            }
            Source source = Source.variable(name);
            String spelling = name.substring(PREFIX.length());
            Optional<String> key = Spelling.resolve(spelling);
            if (key.isEmpty()) {
                // Only a warning, because Kubernetes makes up such variables for every service named sluice.
                String hint = Spelling.nearest(spelling)
                        .map(nearest -> " Did you mean " + variableFor(nearest) + "?")
                        .orElse("");
                findings.warning(source, "This is not a setting, and is ignored." + hint);
            } else if (name.endsWith("_PORT") && value.startsWith("tcp://")) {
                // A service named sluice-admin yields SLUICE_ADMIN_PORT=tcp://HOST:PORT.
                findings.warning(source, "This is a container link, not a setting, and is ignored.");
            } else {
                assignments.add(new Assignment(key.get(), value, source));
            }
        }
        return assignments;
    }
}
