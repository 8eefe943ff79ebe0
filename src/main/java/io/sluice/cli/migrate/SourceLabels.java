package io.sluice.cli.migrate;

import io.sluice.catalog.common.Profile;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The labels in which an imported topic keeps the names of the brokers that it came from. RocketMQ has no record of a
 * broker that is down, so these are how a later import knows that one is missing.
 */
final class SourceLabels {
    private static final String PREFIX = "imported-from-";

    private SourceLabels() {}

    static Set<String> brokersIn(Map<String, String> labels) {
        return labels.entrySet().stream()
                .filter(label -> label.getKey().startsWith(PREFIX))
                .flatMap(label -> Arrays.stream(label.getValue().split(",")))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The labels with these brokers in place of any others, as far as a topic's labels have room. */
    static Map<String, String> naming(Set<String> brokers, Map<String, String> labels) {
        Map<String, String> named = new TreeMap<>(labels);
        named.keySet().removeIf(key -> key.startsWith(PREFIX));
        int number = 1;
        for (String broker : brokers) {
            String value = named.get(PREFIX + number);
            if (value != null && value.length() + broker.length() < Profile.MAX_TEXT_LENGTH) {
                named.put(PREFIX + number, value + "," + broker);
            } else if (named.size() < Profile.MAX_ENTRIES) {
                number += value == null ? 0 : 1;
                named.put(PREFIX + number, broker);
            }
        }
        return named;
    }
}
