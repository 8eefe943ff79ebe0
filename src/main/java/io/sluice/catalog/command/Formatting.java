package io.sluice.catalog.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.config.Units;
import io.sluice.model.Queues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Formats records for audit entries and error messages. */
public final class Formatting {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Formatting() {}

    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Brokers with the same queues are named together. */
    static String of(Map<String, Queues> placement) {
        Map<Queues, List<String>> alike = new LinkedHashMap<>();
        new TreeMap<>(placement)
                .forEach((broker, queues) -> alike.computeIfAbsent(queues, first -> new ArrayList<>())
                        .add(broker));
        return alike.entrySet().stream()
                .map(entry -> entry.getKey() + ", on " + String.join(", ", entry.getValue()))
                .collect(Collectors.joining(" and "));
    }

    static String duration(long ms) {
        return Units.formatDuration(Duration.ofMillis(ms));
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Names the components in which two records of one type differ. A switch also says which way it went. */
    static String difference(Record was, Record now) {
        JsonNode before = JSON.valueToTree(was);
        JsonNode after = JSON.valueToTree(now);
        return after.propertyStream()
                .filter(field -> !field.getValue().equals(before.get(field.getKey())))
                .map(field -> field.getKey() + direction(before.get(field.getKey()), field.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String direction(JsonNode before, JsonNode after) {
        if (after.isBoolean()) {
            return after.asBoolean() ? " (on)" : " (off)";
        }
        return before.isBoolean() ? " (cleared)" : "";
    }
}
