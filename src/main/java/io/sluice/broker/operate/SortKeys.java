package io.sluice.broker.operate;

import io.sluice.broker.api.StatsReport;
import java.util.List;

/**
 * One statistic of every topic on a broker, to sort a list by. It is much smaller than a {@link StatsReport}, and
 * leaves out zeros and the system's topics.
 */
public record SortKeys(List<SortKey> keys) {
    /** The first three are of a topic, and the others of each group that subscribes to it. */
    public enum Measure {
        IN,
        OUT,
        SIZE,
        BACKLOG,
        OUT_TO_GROUP
    }

    /** {@code groupId} is 0 for a measure of the topic itself. */
    public record SortKey(long topicId, long groupId, double value) {}
}
