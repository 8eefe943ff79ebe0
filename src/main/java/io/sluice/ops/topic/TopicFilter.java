package io.sluice.ops.topic;

import io.sluice.broker.operate.SortKeys;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.ops.common.Paging;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which topics a list has, and in what order. A null field matches everything.
 *
 * @param ownerSearch any part of an owner's name, in either case
 * @param label a label's name, or {@code NAME=VALUE}
 */
public record TopicFilter(
        Topic.@Nullable Origin origin,
        @Nullable Boolean system,
        @Nullable String owner,
        @Nullable String ownerSearch,
        @Nullable String label,
        @Nullable String broker,
        @Nullable Boolean wild,
        Order order) {

    /** By name from A on, and by the others from the newest or the largest down. */
    public enum Order {
        NAME,
        CREATED,
        IN,
        OUT,
        BACKLOG,
        SIZE
    }

    boolean admits(Catalog now, Topic topic) {
        return (origin == null || origin == topic.origin())
                && (system == null || system == (topic.origin() == Topic.Origin.SYSTEM))
                && (owner == null || topic.profile().owners().contains(owner))
                && Paging.anyHas(topic.profile().owners(), ownerSearch)
                && (label == null || hasLabel(topic.profile().labels(), label))
                && (broker == null || topic.placement().containsKey(broker))
                && (wild == null || wild == now.governance().isWild(topic));
    }

    /** What the brokers are asked for to sort by; null if the catalog has it. */
    SortKeys.@Nullable Measure measure() {
        return switch (order) {
            case NAME, CREATED -> null;
            case IN -> SortKeys.Measure.IN;
            case OUT -> SortKeys.Measure.OUT;
            case BACKLOG -> SortKeys.Measure.BACKLOG;
            case SIZE -> SortKeys.Measure.SIZE;
        };
    }

    public static boolean hasLabel(Map<String, String> labels, String wanted) {
        return labels.containsKey(wanted)
                || labels.entrySet().stream().anyMatch(each -> wanted.equals(each.getKey() + "=" + each.getValue()));
    }
}
