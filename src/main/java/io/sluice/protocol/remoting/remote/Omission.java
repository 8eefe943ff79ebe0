package io.sluice.protocol.remoting.remote;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that RocketMQ holds and an import does not carry over.
 *
 * @param topic the retry or dead-letter topic that it is in; null if it may concern any group
 */
public record Omission(Kind kind, @Nullable String topic, String sentence) {
    /** What an operator may agree to leave behind. */
    public enum Kind {
        DEAD_LETTERS,
        RETRIES,
        DELAYED,
        TRANSACTIONS,
        POPS,
        EXPIRED,
        SETTINGS;

        /** As on the command line. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Omission(Kind kind, String sentence) {
        this(kind, null, sentence);
    }

    /** The retry topic of a group that pops has the name of the topic after the group's. */
    public boolean concernsAnyOf(Set<String> groups) {
        if (topic == null) {
            return true;
        }
        String owner = topic.substring(topic.indexOf('%', 1) + 1);
        return groups.stream()
                .anyMatch(
                        group -> owner.equals(group) || owner.startsWith(group + "_") || owner.startsWith(group + "+"));
    }
}
