package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.policy.Template;
import io.sluice.model.Queues;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Creates the topic that was asked for, also after a rejection, and adds it to the baseline if there is one. It is
 * sized as a first send would have it, or for its daily volume if that needs more, unless the operator says otherwise.
 */
public record ApproveRequest(
        String name,
        TopicEdit values,
        Placing placing,
        @Nullable Long expectedVersion,
        RequestContext context) implements Command {

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        TopicRequest request = Requests.find(catalog, name, expectedVersion);
        TopicRules.checkAbsent(catalog, name);

        FirstSend send = new FirstSend(catalog, name, 0, false);
        Template template = send.template();
        Map<String, Queues> placement = placement(catalog, send.size(), request.messagesPerDay());
        Profile asked = request.firstSend() && template != null ? template.profile() : request.profile();
        TopicSettings settings =
                values.settings().applyTo(new TopicSettings(template == null ? null : template.retentionMs(), asked));
        String account = "It was asked for by %s%s."
                .formatted(
                        request.filed().actor(),
                        request.messagesPerDay() == null
                                ? ""
                                : ", for " + request.messagesPerDay() + " messages a day");
        Topic topic = draft.addTopic(
                name, Topic.Origin.APPROVED, placement, settings.retentionMs(), settings.profile(), account);
        draft.governance().requests.put(request.closed(draft.version(), TopicRequest.Status.APPROVED, context));
        if (!catalog.governance().baseline().isEmpty()) {
            draft.governance().baseline.put(name);
        }
        String summary = "Approved the topic '%s', and created it with %s. %s"
                .formatted(name, Formatting.of(placement), account);
        return draft.showing(null, topic).finish(AuditEntry.Action.APPROVE_REQUEST, name, summary);
    }

    private Map<String, Queues> placement(Catalog catalog, Queues standard, @Nullable Long messagesPerDay) {
        Placer placer = new Placer(catalog, name);
        if (placing.total() != null) {
            return placer.forNew(placing, values);
        }
        Map<String, Queues> placement = placer.forNew(placing, TopicEdit.of(values.applyTo(standard)));
        Placing byVolume = new Placing(placing.brokers(), placing.cluster(), null, messagesPerDay);
        boolean sized = values.readQueues() != null || values.writeQueues() != null;
        int needed = Objects.requireNonNullElse(byVolume.total(), 0);
        return !sized && needed > placement.size() * standard.writeQueues()
                ? placer.forNew(byVolume, values)
                : placement;
    }
}
