package io.sluice.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command did: records to put and to delete. The journal stores this and not the command, so that a later
 * version, whose commands may decide otherwise, replays it exactly. It applies only to the catalog just before it.
 *
 * @param nextId the lowest id that has not been given out
 * @param groups one whose orders say so has also lost subscriptions
 * @param policy null if it stays as it is; likewise {@code governance}
 */
public record Change(
        AuditEntry audit,
        long nextId,
        List<Topic> topics,
        List<String> deletedTopics,
        List<Group> groups,
        List<Long> deletedGroups,
        List<Subscription> subscriptions,
        List<Broker> brokers,
        List<String> deletedBrokers,
        List<Node> nodes,
        List<String> deletedNodes,
        @Nullable CreationPolicy policy,
        @Nullable PolicyChange governance) {

    public long index() {
        return audit.index();
    }
}
