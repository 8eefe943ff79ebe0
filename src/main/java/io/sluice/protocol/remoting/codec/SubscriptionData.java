package io.sluice.protocol.remoting.codec;

import io.sluice.model.Filter;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A subscription, as tools are shown it. They tell by {@code tagsSet} whether a message was filtered out. */
public record SubscriptionData(String topic, String subString, String expressionType, Set<String> tagsSet) {
    /** {@code filter} is as Sluice writes it, and {@code spelling} as the application did, if that is known. */
    public static SubscriptionData of(String topic, String filter, @Nullable String spelling) {
        if (Filter.isSql(filter)) {
            return new SubscriptionData(
                    topic, filter.substring(Filter.SQL_PREFIX.length()).strip(), "SQL92", Set.of());
        }
        Set<String> tags = Stream.of(filter.split("\\|\\|"))
                .map(String::strip)
                .filter(tag -> !tag.isEmpty() && !tag.equals("*"))
                .collect(Collectors.toCollection(TreeSet::new));
        return new SubscriptionData(topic, Objects.requireNonNullElse(spelling, filter), "TAG", tags);
    }
}
