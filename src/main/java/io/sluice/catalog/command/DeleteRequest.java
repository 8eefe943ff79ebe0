package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.TopicRequest;
import org.jspecify.annotations.Nullable;

/** Forgets a request. A producer that is still sending files another. */
public record DeleteRequest(String name, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        TopicRequest request = Requests.find(catalog, name, expectedVersion);
        draft.governance().requests.delete(name);
        return draft.showing(request, null)
                .finish(AuditEntry.Action.DELETE_REQUEST, name, "Deleted the request for the topic '" + name + "'.");
    }
}
