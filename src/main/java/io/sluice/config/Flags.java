package io.sluice.config;

import io.sluice.model.Text;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code --KEY=VALUE} and {@code KEY=VALUE} arguments into assignments. */
final class Flags {
    private Flags() {}

    static List<Assignment> read(List<String> flags, SettingProblems findings) {
        List<Assignment> assignments = new ArrayList<>();
        for (String flag : flags) {
            int start = flag.startsWith("--") ? 2 : 0;
            int equals = flag.indexOf('=');
            if (equals <= start) {
                String advice = flag.startsWith("-") ? "" : " A settings file is given with -c FILE.";
                findings.problem(Source.FLAG, Text.quote(flag) + " is not --KEY=VALUE." + advice);
            } else {
                String key = Typography.strip(flag.substring(start, equals));
                assignments.add(new Assignment(key, Typography.strip(flag.substring(equals + 1)), Source.FLAG));
            }
        }
        return assignments;
    }
}
