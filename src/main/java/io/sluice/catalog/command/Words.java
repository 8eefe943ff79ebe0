package io.sluice.catalog.command;

import io.sluice.model.Queues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Records as audit entries and refusals put them. */
final class Words {
    private Words() {}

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

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
