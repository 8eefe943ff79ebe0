package io.sluice.broker.retry;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Moves the retries that 0.1.0 kept in the queue of {@code %RETRY%group} to their own topics' retry queues. Its timers
 * go on firing into that queue after an upgrade, and sends that are not RocketMQ's still land there. A crash in between
 * repeats a retry, and never loses one.
 */
public record RetryMigration(Store store, OpenTopics topics, Supplier<Catalog> catalog) {
    private static final int ROUND_MESSAGES = 1000;
    private static final int ROUND_BYTES = 2 << 20;

    /** One round for each group that needs it. It blocks, and is for one thread. */
    public void advance() throws IOException {
        for (Group group : catalog.get().groups()) {
            GroupQueue progress = new GroupQueue(group.id(), GroupTopics.retryTopic(group.id()));
            long end = store.queues().range(progress.queue()).max();
            long offset =
                    end == 0 ? 0 : Objects.requireNonNullElse(store.offsets().find(progress), 0L);
            if (offset < end) {
                move(progress, offset);
            }
        }
    }

    private void move(GroupQueue progress, long offset) throws IOException {
        List<Write> copies = new ArrayList<>();
        try (Fetched fetched = store.reader().read(new Read(progress.queue(), offset, ROUND_MESSAGES, ROUND_BYTES))) {
            for (LogRecord batch : fetched.batches()) {
                for (BatchCursor cursor = batch.batch().cursor(); cursor.next(); ) {
                    if (batch.firstOffset() + cursor.index() >= offset) {
                        copies.add(toOwnTopic(progress.groupId(), Copy.at(batch, cursor)));
                    }
                }
            }
            store.blocking().write(copies);
            store.blocking()
                    .write(new Write.Update(new Mutation.CommitOffsets(Map.of(progress, fetched.nextOffset()), false)));
        }
    }

    /** A retry whose topic is not on this broker becomes a dead letter. */
    private Write.Append toOwnTopic(long group, Copy copy) {
        OpenTopic topic = copy.topic() == null ? null : topics.find(copy.topic());
        Write.Append moved = topic == null ? null : copy.to(GroupTopics.retries(group, topic.id()));
        return moved != null ? moved : copy.toDeadLetters(group, topic == null ? 0 : topic.id(), Set.of());
    }
}
