package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import java.util.List;
import java.util.Set;

/**
 * Takes the next step towards the replicas that each broker should have. The catalog's leader repeats it.
 *
 * @param running the ids of the nodes that the leader hears from. Only those get new replicas.
 * @param lost those that it has not heard from for long
 */
public record PlaceReplicas(Set<String> running, Set<String> lost, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        ReplicaPlacer placer = new ReplicaPlacer(catalog, running::contains, draft.version());
        for (Broker was : placer.brokersToPlace()) {
            List<String> steps = placer.advance(was.name(), lost);
            if (!steps.isEmpty()) {
                Broker next = was.with(placer.result());
                draft.put(next);
                String summary = "The replicas of %s: %s.".formatted(was.name(), String.join(", ", steps));
                return draft.showing(was, next).finish(AuditEntry.Action.PLACE_REPLICAS, was.name(), summary);
            }
        }
        return new Transition.Unchanged();
    }
}
