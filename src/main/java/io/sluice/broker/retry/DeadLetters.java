package io.sluice.broker.retry;

import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.HeldMessages;
import io.sluice.store.log.Write;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The dead letters on this broker. Every method may block. */
public record DeadLetters(Store store, OpenTopics topics, Catalog catalog) {

    private static final int MAX_PAGE_BYTES = 4 << 20;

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

        public Choice before(long offset) {
            return new Choice(groupId, topicId, fromOffset, offset, offsets);
        }

        public Choice only(List<Long> named) {
            return new Choice(groupId, topicId, fromOffset, endOffset, named);
        }

        private HeldMessages.Selection selection() {
            return new HeldMessages.Selection(
                    GroupTopics.deadLetters(groupId),
                    topicId == 0 ? null : topicId,
                    fromOffset,
                    endOffset,
                    offsets == null ? null : new TreeSet<>(offsets));
        }
    }

    /** {@code topicId} is 0 if the broker never knew it. */
    public record Letter(long topicId, StoredMessage message) {}

    /**
     * @param total of the group's in that topic, wherever the page begins
     * @param nextOffset where the next page begins, if there is one
     * @param endOffset the total counts all that lie before it; null from a node that does not tell
     */
    public record Page(
            List<Letter> letters,
            long total,
            @Nullable Long nextOffset,
            @Nullable Long endOffset) {}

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
        // The end is read before the count, so that the count has all that lie before the end.
        long end =
                store.queues().range(GroupTopics.deadLetters(choice.groupId())).max();
        List<Letter> letters = new ArrayList<>();
        long bytes = 0;
        Iterator<Held> rest =
                store.heldMessages().find(choice.selection(), limit + 1).iterator();
        for (int count = 0; rest.hasNext() && count < limit && bytes < MAX_PAGE_BYTES; count++) {
            Held held = rest.next();
            LogRecord record = store.heldMessages().read(held);
            BatchCursor cursor = record == null ? null : record.batch().cursor();
            if (cursor != null && cursor.next()) {
                StoredMessage message = StoredMessage.at(cursor, held.key().offset(), held.storedAtMs());
                letters.add(new Letter(held.key().label(), message));
                bytes += held.length() + message.body().readableBytes();
            }
        }
        return new Page(
                letters, count(choice), rest.hasNext() ? rest.next().key().offset() : null, end);
    }

    /** Gives one round of them back to their group alone, with no attempts, or else discards them. */
    public Settled settle(Choice choice, boolean resend) throws IOException {
        long end = Math.min(
                choice.endOffset(),
                store.queues().range(GroupTopics.deadLetters(choice.groupId())).max());
        HeldMessages.Forwarder forwarder =
                (held, message) -> copyOf(message, held.key().label(), choice.groupId());
        HeldMessages.Round round =
                store.heldMessages().release(choice.selection(), resend ? forwarder : null, store.blocking());
        Long next = round.nextOffset();
        Choice rest = next == null ? null : new Choice(choice.groupId(), choice.topicId(), next, end, choice.offsets());
        return new Settled(round.released(), round.stranded(), rest);
    }

    private Write.@Nullable Append copyOf(LogRecord message, long topicId, long groupId) {
        Copy copy = Copy.revived(message);
        OpenTopic topic = topicId != 0 || copy.topic() == null ? topics.find(topicId) : topics.find(copy.topic());
        return topic == null || catalog.wasUnsubscribed(groupId, topic.id())
                ? null
                : copy.to(GroupTopics.retries(groupId, topic.id()));
    }

    private long count(Choice choice) throws IOException {
        if (choice.offsets() != null) {
            return store.heldMessages()
                    .find(choice.from(0).selection(), choice.offsets().size() + 1)
                    .size();
        }
        QueueKey queue = GroupTopics.deadLetters(choice.groupId());
        return choice.topicId() == 0 ? store.held().count(queue) : store.held().count(queue, choice.topicId());
    }
}
