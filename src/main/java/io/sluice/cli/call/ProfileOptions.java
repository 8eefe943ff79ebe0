package io.sluice.cli.call;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.model.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The owners and labels of a topic or a group. A list replaces the old one, and '' empties it. */
public final class ProfileOptions {
    @Option(names = "--owners", split = ",", paramLabel = "NAME", description = "Who to ask about it.")
    private @Nullable List<String> owners;

    @Option(names = "--labels", split = ",", paramLabel = "KEY=VALUE", description = "Such as application=shop.")
    private @Nullable List<String> labels;

    public @Nullable List<String> owners() {
        return given(owners);
    }

    public @Nullable Map<String, String> labels() {
        List<String> pairs = given(labels);
        if (pairs == null) {
            return null;
        }
        Map<String, String> map = new TreeMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            CommandFailure.checkUsage(parts.length == 2, "The label " + Text.quote(pair) + " is not KEY=VALUE.");
            map.put(parts[0], parts[1]);
        }
        return map;
    }

    public static @Nullable List<String> given(@Nullable List<String> entries) {
        return entries == null
                ? null
                : entries.stream()
                        .map(String::strip)
                        .filter(entry -> !entry.isEmpty())
                        .toList();
    }
}
