package io.sluice.ops.view;

import io.sluice.broker.api.Flow;
import java.util.List;

/**
 * A group, with how fast it reads and how far it is behind over all its topics.
 *
 * @param backlog as in {@link TopicFigures.GroupFigures}
 * @param missingBrokers those of its topics' brokers that did not answer, and so are not counted
 */
public record BacklogView(GroupView group, Flow out, long backlog, List<String> missingBrokers) {}
