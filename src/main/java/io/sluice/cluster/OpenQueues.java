package io.sluice.cluster;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;

/**
 * A topic's queues that a broker has opened. Of two entries, the higher epoch wins, and then the higher version.
 *
 * @param version of the topic, which is the index of the change that made it so
 */
public record OpenQueues(String broker, long epoch, String topic, long topicId, long version, int count) {

    OpenQueues newest(OpenQueues other) {
        boolean otherWins = other.epoch != epoch ? other.epoch > epoch : other.version >= version;
        return otherWins ? other : this;
    }

    /** Whether the catalog has since taken the topic off the broker. False if the catalog is older than this entry. */
    public boolean isObsoleteIn(Catalog catalog) {
        Topic now = catalog.findTopic(topic);
        return catalog.index() >= version
                && (now == null || now.id() != topicId || !now.placement().containsKey(broker));
    }
}
