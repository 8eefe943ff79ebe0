package io.sluice.broker.api;

import java.util.List;

/** The traffic and size of the topics on one broker. A topic that is not there is left out. */
public record StatsReport(List<OfTopic> topics) {
    /**
     * One topic. Bytes in are as stored, and bytes out as sent.
     *
     * @param estimatedBytes of the retained messages, from the mean size of some
     * @param logBytes of those that are in the log. Some may be in the archive as well.
     * @param queues by number
     * @param groups every one that subscribes
     */
    public record OfTopic(
            long id,
            Flow in,
            Flow out,
            long estimatedBytes,
            long logBytes,
            long archiveBytes,
            List<OfQueue> queues,
            List<OfGroup> groups) {}

    /** {@code messages} are those that are retained. */
    public record OfQueue(long messages, double inPerSecond) {}

    /** {@code backlog} counts unread messages without retries; in a broadcast group, the slowest member's. */
    public record OfGroup(long id, Flow out, long backlog) {}
}
