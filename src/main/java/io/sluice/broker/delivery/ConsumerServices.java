package io.sluice.broker.delivery;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.Starts;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.model.StartAt;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.function.Supplier;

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

    /** Notes that the group reads the topic, and fixes where it, or that broadcast member, starts. */
    public Future<?> subscribe(
            Group group, String member, OpenTopic topic, StartAt start, Supplier<RequestContext> cause) {
        return groups.subscribe(group, topic, start, cause)
                .compose(record -> starts.startMember(group, member, topic, record, start));
    }
}
