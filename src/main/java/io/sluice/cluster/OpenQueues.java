package io.sluice.cluster;

import io.sluice.model.Queues;

/** A topic's queues that a broker has opened. Of two entries, the higher epoch wins, and then the higher version. */
public record OpenQueues(String broker, int epoch, String topic, long topicId, long version, Queues queues) {
    public OpenQueues newest(OpenQueues other) {
        boolean otherWins = other.epoch != epoch ? other.epoch > epoch : other.version >= version;
        return otherWins ? other : this;
    }
}
