package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.Topic;

/**
 * A broker's report that the queues of a shrink take no more writes and are fully read. The command removes them,
 * unless the catalog has changed in a way that the broker has not seen; the broker then checks again.
 *
 * @param seenIndex of the catalog in which the broker found the shrink and the topic's readers
 */
public record FinishShrink(String topic, String broker, long shrinkIndex, long seenIndex, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic was = catalog.findTopic(topic);
        Shrink shrink = was == null ? null : was.shrinks().get(broker);
        if (was == null || shrink == null || shrink.index() != shrinkIndex || isOvertaken(catalog, was)) {
            return new Transition.Unchanged();
        }
        Topic shrunk = was.shrunkOn(draft.version(), broker);
        draft.put(shrunk);
        int removed = was.offeredOn(broker).count() - shrink.count();
        String summary = removed == 0
                ? "The topic '%s' now takes writes in only %s on %s."
                        .formatted(topic, Formatting.count(shrink.writeQueues(), "queue"), broker)
                : "Removed %s of the topic '%s' from %s, with nothing left to read."
                        .formatted(Formatting.count(removed, "queue"), topic, broker);
        return draft.showing(was, shrunk).finish(AuditEntry.Action.REMOVE_QUEUES, topic, summary);
    }

    /** A new group has read nothing yet, and a new master takes writes for another grace. */
    private boolean isOvertaken(Catalog catalog, Topic was) {
        return catalog.subscriptions().to(was.id()).stream().anyMatch(reader -> reader.version() > seenIndex)
                || catalog.replicasOf(broker).electedAt() > seenIndex;
    }
}
