package io.sluice.broker.topic;

import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;

/** A topic and its queues on this broker. The methods that take a queue's number throw if it may not be used so. */
public record OpenTopic(Topic topic, Queues queues) {
    public long id() {
        return topic.id();
    }

    public String name() {
        return topic.name();
    }

    public QueueKey forWriting(int queue) {
        if (!queues.permission().canWrite()) {
            throw forbidden(ErrorCode.NOT_WRITABLE, "written to");
        }
        return within(queue, queues.writeQueues(), "write queues");
    }

    public QueueKey forReading(int queue) {
        checkReadable();
        return within(queue, queues.readQueues(), "read queues");
    }

    /** For offsets and locks, which a group may still need after it has lost the right to read. */
    public QueueKey queue(int queue) {
        return within(queue, queues.count(), "queues");
    }

    public void checkReadable() {
        if (!queues.permission().canRead()) {
            throw forbidden(ErrorCode.NOT_READABLE, "read");
        }
    }

    private QueueKey within(int queue, int count, String what) {
        if (queue < 0 || queue >= count) {
            throw new SluiceException(
                    ErrorCode.NO_SUCH_QUEUE,
                    "Queue %s is out of range: the topic '%s' has %s %s on this broker, numbered from 0."
                            .formatted(queue, name(), count, what));
        }
        return new QueueKey(id(), queue);
    }

    private SluiceException forbidden(ErrorCode code, String verb) {
        return new SluiceException(
                code,
                "The topic '%s' may not be %s: its perm is %s (2 is write, 4 is read, 6 is both)."
                        .formatted(name(), verb, queues.permission().bits()));
    }
}
