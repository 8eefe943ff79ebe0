package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Removes queues that are waiting to be read, read or not. Their messages stay in the broker's log until they expire.
 * One change holds only so many topics: repeat it until {@link #covers} none.
 *
 * @param topic null for all on the broker
 * @param broker null for all of the topic's
 */
public record ForceRemoval(@Nullable String topic, @Nullable String broker, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        String subject = topic != null ? topic : broker;
        if (subject == null) {
            throw ErrorCode.INVALID_REQUEST.exception("Name a topic, a broker or both.");
        }
        if (topic != null) {
            Existing.topic(catalog, topic);
        }
        if (broker != null) {
            Existing.broker(catalog, broker);
        }
        long queues = 0;
        int topics = 0;
        for (Topic was : catalog.topics()) {
            if (covers(was) && draft.hasRoom()) {
                queues += force(was, draft);
                topics++;
            }
        }
        String summary = "Removed %s of %s%s by force, without waiting for readers."
                .formatted(
                        Formatting.count(queues, "queue"),
                        topic == null ? Formatting.count(topics, "topic") : "the topic '" + topic + "'",
                        broker == null ? "" : " from " + broker);
        return topics == 0
                ? new Transition.Unchanged()
                : draft.finish(AuditEntry.Action.REMOVE_QUEUES, subject, summary);
    }

    public boolean covers(Topic candidate) {
        return (topic == null || topic.equals(candidate.name()))
                && candidate.shrinks().keySet().stream().anyMatch(this::isOn);
    }

    /** Returns how many queues went. */
    private long force(Topic was, Draft draft) {
        Topic shrunk = was;
        long removed = 0;
        for (Map.Entry<String, Shrink> shrink : was.shrinks().entrySet()) {
            if (isOn(shrink.getKey())) {
                removed += was.offeredOn(shrink.getKey()).count()
                        - shrink.getValue().count();
                shrunk = shrunk.shrunkOn(draft.version(), shrink.getKey());
            }
        }
        draft.putOneOfMany(shrunk);
        if (topic != null) {
            draft.showing(was, shrunk);
        }
        return removed;
    }

    private boolean isOn(String name) {
        return broker == null || broker.equals(name);
    }
}
