package io.sluice.broker.operate;

import io.sluice.broker.api.Flow;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Estimates the size of a topic's messages, which the log does not keep. It goes by what was stored since the broker
 * started, or else by one batch from the disk. Thread-safe, and it may block.
 */
public final class MessageSizes {
    private final Store store;
    private final Map<Long, Double> sampled = new ConcurrentHashMap<>();

    public MessageSizes(Store store) {
        this.store = store;
    }

    /** {@code queue} is one of the topic's that has messages. */
    double meanBytes(QueueKey queue, Flow in) throws IOException {
        if (in.messages() > 0) {
            return (double) in.bytes() / in.messages();
        }
        Double known = sampled.get(queue.topicId());
        if (known != null) {
            return known;
        }
        double mean = sample(queue);
        sampled.put(queue.topicId(), mean); // only topics from before this start get here, which bounds the map
        return mean;
    }

    private double sample(QueueKey queue) throws IOException {
        try (Fetched last =
                store.reader().read(new Read(queue, store.queues().range(queue).max() - 1, 1, 0))) {
            return last.batches().stream()
                    .mapToDouble(record -> (double) record.batch().sizeBytes() / record.count())
                    .findFirst()
                    .orElse(0);
        }
    }
}
