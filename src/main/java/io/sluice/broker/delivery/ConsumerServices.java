package io.sluice.broker.delivery;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.Starts;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.vertx.core.Context;

/** What a delivery policy uses, on one event loop. Its writes count against one client. */
public record ConsumerServices(
        Context context,
        OpenTopics topics,
        Groups groups,
        GroupCoordinator members,
        ConsumerOffsets offsets,
        Starts starts,
        Failures failures,
        Fetcher fetcher) {
    /** For a queue that the broker has assigned. */
    public QueueCursor open(OwnedQueues.Held held) {
        return new QueueCursor(this, held.reader(), held.queue(), held.number(), held.offset());
    }

    /** For one request. {@code reader} has the group id 0 if the client reads for no group. */
    public QueueCursor open(Reader reader, QueueKey queue, long offset) {
        return new QueueCursor(this, reader, queue, queue.queue(), offset);
    }
}
