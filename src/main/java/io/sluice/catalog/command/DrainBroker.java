package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import java.util.List;

/**
 * Begins to take every topic off a broker, and gives each as many queues elsewhere. The broker becomes special, so that
 * it gets no new ones; read-only would refuse the senders that have yet to hear. One change holds only so many topics:
 * repeat it until the broker's load is 0.
 *
 * @param to the brokers that get the queues; if it is empty, each topic's own choice of homes does
 */
public record DrainBroker(String name, List<String> to, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = Existing.broker(catalog, name);
        if (to.contains(name)) {
            throw ErrorCode.INVALID_REQUEST.exception(name + " cannot be drained into itself.");
        }

        Tally loads = new Tally(catalog);
        int moved = 0;
        for (Topic topic : catalog.topics()) {
            if (topic.origin() != Topic.Origin.SYSTEM && topic.intendedOn(name) != null) {
                // Asked for every topic, so that a drain which cannot be finished is not begun.
                List<String> homes = homesOf(catalog, topic);
                if (draft.hasRoom()) {
                    Layout layout = Layout.of(topic, loads);
                    layout.vacate(name, homes);
                    draft.putOneOfMany(topic.movedTo(draft.version(), layout.placement(), context.timeMs()));
                    moved++;
                }
            }
        }
        if (was.kind() != Broker.Kind.SPECIAL) {
            Broker special = was.changed(draft.version(), Broker.Kind.SPECIAL, was.mode());
            draft.showing(was, special).put(special);
        } else if (moved == 0) {
            return new Transition.Unchanged();
        }
        String summary = "Began to drain the broker %s, which is now special: moved %s of %s elsewhere."
                .formatted(
                        name,
                        Formatting.count(catalog.loads().of(name).queues() - loads.of(name), "queue"),
                        Formatting.count(moved, "topic"));
        return draft.finish(AuditEntry.Action.DRAIN_BROKER, name, summary);
    }

    private List<String> homesOf(Catalog catalog, Topic topic) {
        Placer placer = new Placer(catalog, topic.name());
        to.forEach(placer::checkTakesQueues);
        return to.isEmpty() ? placer.homes(topic.intended().keySet(), name) : to;
    }
}
