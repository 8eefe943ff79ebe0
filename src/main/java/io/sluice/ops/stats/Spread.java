package io.sluice.ops.stats;

import io.sluice.catalog.Topic;
import io.sluice.catalog.policy.Alerting;
import io.sluice.ops.view.TopicFigures;
import io.sluice.ops.view.TopicFigures.QueueFigures;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a topic's traffic falls on the queues that can be written, of the brokers that answered. */
public record Spread(Topic topic, TopicFigures stats) {
    /** Below it, chance alone makes one queue several times as busy as the rest. */
    private static final double MIN_SKEWED_PER_SECOND = 5;

    public List<QueueFigures> queues() {
        return stats.queues().stream()
                .filter(each -> topic.placement().containsKey(each.broker()))
                .filter(each -> each.queue() < topic.offeredOn(each.broker()).writable())
                .toList();
    }

    /** The one that takes more than {@code skewRatio} times what the others do on average, if there is one. */
    public @Nullable QueueFigures skewedQueue(Alerting settings) {
        if (settings.skewRatio() == 0 || stats.in().messagesPerSecond() < MIN_SKEWED_PER_SECOND) {
            return null;
        }
        List<QueueFigures> queues = queues();
        QueueFigures busiest = queues.stream()
                .max(Comparator.comparingDouble(QueueFigures::inPerSecond))
                .orElse(null);
        if (busiest == null || queues.size() == 1 || busiest.inPerSecond() < MIN_SKEWED_PER_SECOND) {
            return null;
        }
        double others = queues.stream().mapToDouble(QueueFigures::inPerSecond).sum() - busiest.inPerSecond();
        return busiest.inPerSecond() > settings.skewRatio() * others / (queues.size() - 1) ? busiest : null;
    }

    public boolean isHot(Alerting settings) {
        double rate = stats.in().messagesPerSecond();
        return settings.hotQueueRate() > 0
                && rate >= settings.hotQueueRate()
                && rate >= (double) settings.hotQueueRate() * queues().size();
    }
}
