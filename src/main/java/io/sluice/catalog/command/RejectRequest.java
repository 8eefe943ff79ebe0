package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.TopicRequest;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Rejects a pending request. The context must have a reason, which senders are told. */
public record RejectRequest(String name, @Nullable Long expectedVersion, RequestContext context) implements Command {
    public RejectRequest {
        if (context.reason().isBlank()) {
            throw new BadSetting("reason", "is empty. Give one: it is shown to whoever asked for the topic.");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        TopicRequest request = Requests.find(catalog, name, expectedVersion);
        if (request.status() != TopicRequest.Status.PENDING) {
            throw ErrorCode.IN_USE.exception(
                    "The request for '%s' is not pending, but %s.".formatted(name, Formatting.of(request.status())));
        }
        TopicRequest rejected = request.closed(draft.version(), TopicRequest.Status.REJECTED, context);
        draft.governance().requests.put(rejected);
        return draft.showing(request, rejected)
                .finish(AuditEntry.Action.REJECT_REQUEST, name, "Rejected the request for the topic '" + name + "'.");
    }
}
