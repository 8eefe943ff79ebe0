package io.sluice.broker.topic;

import io.sluice.broker.api.LocalTopic;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A topic and its queues on this broker. The methods that take a queue's number throw if it may not be used so.
 *
 * @param queues as routes show them
 * @param takingWrites how many queues take writes, which for a while is more than routes offer
 * @param disabledBrokers all that are, whether or not the topic is on them
 */
public record OpenTopic(Topic topic, Broker broker, Queues queues, int takingWrites, Set<String> disabledBrokers)
        implements LocalTopic {
    @Override
    public long id() {
        return topic.id();
    }

    @Override
    public String name() {
        return topic.name();
    }

    public @Nullable Shrink shrink() {
        return topic.shrinks().get(broker.name());
    }

    public QueueKey forWriting(int queue) {
        if (broker.mode() != Broker.Mode.READ_WRITE) {
            throw shut(ErrorCode.NOT_WRITABLE);
        }
        Queues placed = placed();
        if (!placed.permission().canWrite()) {
            throw forbidden(ErrorCode.NOT_WRITABLE, "written to");
        }
        QueueKey key = within(queue, placed.writeQueues(), "write queues");
        if (queue >= takingWrites) {
            throw ErrorCode.NOT_WRITABLE.exception(
                    "Queue %s of the topic '%s' is being removed from %s. Fetch the route again."
                            .formatted(queue, name(), broker.name()));
        }
        return key;
    }

    /** An import fills queues that are closed to producers too, but none that a shrink may have to remove. */
    public QueueKey forImport(int queue) {
        return broker.mode() == Broker.Mode.READ_WRITE && shrink() == null ? queue(queue) : forWriting(queue);
    }

    public QueueKey forReading(int queue) {
        checkReadable();
        return within(queue, queues.readQueues(), "read queues");
    }

    /** For offsets and locks, which a group may still need after it has lost the right to read. */
    public QueueKey queue(int queue) {
        return within(queue, queues.count(), "queues");
    }

    /** All of its queues here, by number. */
    public List<QueueKey> keys() {
        return IntStream.range(0, queues.count()).mapToObj(this::queue).toList();
    }

    public void checkReadable() {
        if (broker.mode() == Broker.Mode.DISABLED) {
            throw shut(ErrorCode.NOT_READABLE);
        }
        if (!queues.permission().canRead()) {
            throw forbidden(ErrorCode.NOT_READABLE, "read");
        }
    }

    private QueueKey within(int queue, int count, String what) {
        if (queue < 0 || queue >= count) {
            throw ErrorCode.NO_SUCH_QUEUE.exception(
                    "Queue %s is out of range: the topic '%s' has %s %s on this broker, numbered from 0."
                            .formatted(queue, name(), count, what));
        }
        return new QueueKey(id(), queue);
    }

    private SluiceException forbidden(ErrorCode code, String verb) {
        return new SluiceException(
                code,
                "The topic '%s' may not be %s: its perm is %s (2 is write, 4 is read, 6 is both)."
                        .formatted(name(), verb, placed().permission().bits()));
    }

    private SluiceException shut(ErrorCode code) {
        String mode = broker.mode() == Broker.Mode.DISABLED ? "disabled" : "read-only";
        return new SluiceException(code, "The broker %s is %s.".formatted(broker.name(), mode));
    }

    private Queues placed() {
        return Objects.requireNonNull(topic.placement().get(broker.name()));
    }
}
