package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Profile;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;

/** Files a person's request for a topic. It takes the place of one that a send filed, or that was rejected. */
public record FileRequest(String name, Profile profile, long messagesPerDay, RequestContext context)
        implements Command {
    public FileRequest {
        BadSetting.checkRange(
                "messagesPerDay", messagesPerDay, 0, Placing.MAX_TOTAL_QUEUES * Placing.MESSAGES_PER_QUEUE);
        if (profile.owners().isEmpty()) {
            throw new BadSetting("owners", "must name at least one owner of the topic.");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        TopicRules.checkAbsent(catalog, name);
        TopicRules.checkNew(name);
        TopicRequest earlier = catalog.governance().requests().get(name);
        if (earlier != null && earlier.status() == TopicRequest.Status.PENDING && !earlier.firstSend()) {
            throw ErrorCode.IN_USE.exception("A request for the topic '%s' is pending already, for %s."
                    .formatted(
                            name, Text.quote(String.join(", ", earlier.profile().owners()))));
        }
        if (!Requests.makeRoom(draft, catalog, context, Requests.MAX) && earlier == null) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "There are " + Requests.MAX + " requests, which is the limit. Delete some.");
        }
        TopicRequest request = Requests.open(catalog, name, false, context, profile, messagesPerDay);
        draft.governance().requests.put(request);
        String summary = "Filed a request for the topic '%s', with %s messages a day.".formatted(name, messagesPerDay);
        return draft.showing(earlier, request).finish(AuditEntry.Action.REQUEST_TOPIC, name, summary);
    }
}
