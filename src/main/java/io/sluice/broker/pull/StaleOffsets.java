package io.sluice.broker.pull;

import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.model.ErrorCode;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a consumer's offsets in a deleted topic out of the new one of the same name. RocketMQ's requests name a topic
 * and not its id, so only the connection can tell: its first pull in each queue of the new topic is sent back, and its
 * commits there are refused until it has pulled again.
 */
final class StaleOffsets {
    private static final int MAX_ENTRIES = 20_000;

    private static final int BYTES_PER_ENTRY = 256;

    private record Key(String group, String topic) {}

    /** The topic that was last pulled from, and which of its queues have yet to be sent back, or pulled after that. */
    private record Pulled(long topicId, BitSet toSendBack, BitSet toPull) {}

    private final Map<Key, Pulled> pulled = new LinkedHashMap<>(16, 0.75f, true);

    private final HeapBudget.Account heap;

    StaleOffsets(HeapBudget.Account heap) {
        this.heap = heap;
    }

    /** Notes a pull, and returns whether its offset may be one from the deleted topic. */
    synchronized boolean takePull(String group, OpenTopic topic, int queue) {
        Key key = new Key(group, topic.name());
        Pulled known = pulled.get(key);
        if (known == null || known.topicId() != topic.id()) {
            heap.add(known == null && pulled.size() < MAX_ENTRIES ? BYTES_PER_ENTRY : 0);
            int staleQueues = known == null ? 0 : topic.queues().count();
            known = new Pulled(topic.id(), first(staleQueues), first(staleQueues));
            pulled.put(key, known);
            if (pulled.size() > MAX_ENTRIES) {
                pulled.remove(pulled.keySet().iterator().next());
            }
        }
        boolean stale = known.toSendBack().get(queue);
        (stale ? known.toSendBack() : known.toPull()).clear(queue);
        return stale;
    }

    synchronized void checkCommit(String group, OpenTopic topic, int queue) {
        Pulled known = pulled.get(new Key(group, topic.name()));
        if (known != null && (known.topicId() != topic.id() || known.toPull().get(queue))) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The topic '%s' has been deleted and made again since this consumer read it."
                            .formatted(topic.name()));
        }
    }

    private static BitSet first(int count) {
        BitSet bits = new BitSet();
        bits.set(0, count);
        return bits;
    }
}
