package io.sluice.broker.retry;

import io.sluice.broker.operate.StoredMessage;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.HeldTable.Held;
import io.sluice.store.state.Mutation;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dead letters on this broker. Every method may block. */
public record DeadLetters(Store store, OpenTopics topics, Catalog catalog) {
    private static final int MAX_ROUND = 1000;
    private static final int MAX_ROUND_BYTES = 4 << 20;

    /**
     * Some of one group's.
     *
     * @param topicId 0 is any
     * @param offsets null is all from {@code fromOffset} on, and before {@code endOffset}
     */
    public record Choice(
            long groupId,
            long topicId,
            long fromOffset,
            long endOffset,
            @Nullable List<Long> offsets) {
        public Choice from(long offset) {
            return new Choice(groupId, topicId, offset, endOffset, offsets);
        }

        public Choice only(List<Long> named) {
            return new Choice(groupId, topicId, fromOffset, endOffset, named);
        }
    }

    /** {@code topicId} is 0 if the broker never knew it. */
    public record Letter(long topicId, StoredMessage message) {}

    /**
     * @param total of the group's in that topic, wherever the page begins
     * @param nextOffset where the next page begins, if there is one
     */
    public record Page(
            List<Letter> letters, long total, @Nullable Long nextOffset) {}

    /**
     * @param stranded those that could not be resent, because their topic has left this broker or their group has
     *     left their topic
     * @param rest for the next round, if any. It leaves out later ones, such as those that were resent and failed
     *     again.
     */
    public record Settled(
            long count, long stranded, @Nullable Choice rest) {}

    /** Fewer than {@code limit} if they are large. */
    public Page list(Choice choice, int limit) throws IOException {
        List<Letter> letters = new ArrayList<>();
        long bytes = 0;
        Iterator<Held> rest = chosen(choice).iterator();
        while (rest.hasNext() && letters.size() < limit && bytes < MAX_ROUND_BYTES) {
            Held held = rest.next();
            LogRecord record = store.records().held(held.queue(), held.offset());
            BatchCursor cursor = record == null ? null : record.batch().cursor();
            if (cursor != null && cursor.next()) {
                StoredMessage message = StoredMessage.at(cursor, held.offset(), held.storedAtMs());
                letters.add(new Letter(held.label(), message));
                bytes += held.length() + message.body().readableBytes();
            }
        }
        long total = chosen(choice.from(0)).count();
        return new Page(letters, total, rest.hasNext() ? rest.next().offset() : null);
    }

    /** Gives one round of them back to their group alone, with no attempts, or else discards them. */
    public Settled settle(Choice choice, boolean resend) throws IOException {
        QueueKey queue = GroupTopics.deadLetters(choice.groupId());
        long end = Math.min(choice.endOffset(), store.queues().range(queue).max());
        List<Write> copies = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        long stranded = 0;
        long bytes = 0;
        Iterator<Held> rest = chosen(choice).iterator();
        while (rest.hasNext() && offsets.size() + stranded < MAX_ROUND && bytes < MAX_ROUND_BYTES) {
            Held held = rest.next();
            Write.Append copy = resend ? copyOf(held, choice.groupId()) : null;
            if (copy != null) {
                copies.add(copy);
            }
            bytes += resend ? held.length() : 0;
            if (copy != null || !resend) {
                offsets.add(held.offset());
            } else {
                stranded++;
            }
        }
        if (!offsets.isEmpty()) {
            store.blocking().write(copies);
            store.blocking().write(new Write.Update(new Mutation.Release(queue, offsets)));
        }
        Choice next = rest.hasNext()
                ? new Choice(choice.groupId(), choice.topicId(), rest.next().offset(), end, choice.offsets())
                : null;
        return new Settled(offsets.size(), stranded, next);
    }

    private Write.@Nullable Append copyOf(Held held, long groupId) throws IOException {
        LogRecord record = store.records().held(held.queue(), held.offset());
        Copy copy = record == null ? null : Copy.of(record, 0).with(0, Map.of());
        OpenTopic topic = held.label() != 0 || copy == null || copy.topic() == null
                ? topics.find(held.label())
                : topics.find(copy.topic());
        return copy == null || topic == null || catalog.wasUnsubscribed(groupId, topic.id())
                ? null
                : copy.to(GroupTopics.retries(groupId, topic.id()));
    }

    private Stream<Held> chosen(Choice choice) {
        NavigableMap<Long, Held> all =
                store.held().in(GroupTopics.deadLetters(choice.groupId())).tailMap(choice.fromOffset(), true);
        Stream<Held> named = choice.offsets() == null
                ? all.values().stream()
                : choice.offsets().stream().sorted().distinct().map(all::get).filter(Objects::nonNull);
        return named.takeWhile(held -> held.offset() < choice.endOffset())
                .filter(held -> choice.topicId() == 0 || held.label() == choice.topicId());
    }
}
