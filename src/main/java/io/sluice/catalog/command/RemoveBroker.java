package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Loads;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.Map;

/** Forgets a broker that holds no queues but the system topics'. If it starts again, it registers as a new one. */
public record RemoveBroker(String name, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker broker = Existing.broker(catalog, name);
        Loads.Load load = catalog.loads().of(name);
        if (!load.hasOnlySystemTopics()) {
            throw ErrorCode.IN_USE.exception(
                    load.queues() > 0
                            ? "The broker %s still has %s. First run: sluice broker drain %s"
                                    .formatted(name, Formatting.count(load.queues(), "queue"), name)
                            : "The broker %s still has %s waiting to be read. See: sluice topic removals --broker %s"
                                    .formatted(name, Formatting.count(load.leaving(), "queue"), name));
        }
        removeFrom(catalog, draft, name);
        return draft.showing(broker, null)
                .finish(AuditEntry.Action.REMOVE_BROKER, name, "Removed the broker " + name + ".");
    }

    /** Takes its share of the system topics with it. It must hold no others. */
    static void removeFrom(Catalog catalog, Draft draft, String broker) {
        for (Topic topic : catalog.topics()) {
            if (topic.placement().containsKey(broker)) {
                Map<String, Queues> placement = new HashMap<>(topic.placement());
                placement.remove(broker);
                if (placement.isEmpty()) {
                    draft.delete(topic);
                } else {
                    draft.put(topic.changed(draft.version(), placement, null));
                }
            }
        }
        draft.deleteBroker(broker);
    }
}
