package io.sluice.ops.view;

import io.sluice.broker.api.Flow;
import java.util.List;

/**
 * How busy and how full a topic is, over those of its brokers that answered. Bytes in are as stored, and bytes out as
 * sent.
 *
 * @param messages those that are retained
 * @param estimatedBytes of those messages, from the mean size of some
 * @param logBytes of those that are in the log. Some may be in the archive as well.
 * @param backlog that of the group with the largest
 * @param queues empty in lists
 * @param groups every one that subscribes, in the order of their names
 * @param missingBrokers those of its brokers that did not answer, and so are not counted
 */
public record TopicFigures(
        Flow in,
        Flow out,
        long messages,
        long estimatedBytes,
        long logBytes,
        long archiveBytes,
        long backlog,
        List<QueueFigures> queues,
        List<GroupFigures> groups,
        List<String> missingBrokers) {
    /** {@code messages} are those that are retained. */
    public record QueueFigures(String broker, int queue, long messages, double inPerSecond) {}

    /** {@code backlog} counts unread messages without retries; in a broadcast group, the slowest member's. */
    public record GroupFigures(String group, Flow out, long backlog) {
        public GroupFigures plus(GroupFigures other) {
            return new GroupFigures(group, out.plus(other.out), backlog + other.backlog);
        }
    }

    public TopicFigures withoutQueues() {
        return new TopicFigures(
                in, out, messages, estimatedBytes, logBytes, archiveBytes, backlog, List.of(), groups, missingBrokers);
    }
}
