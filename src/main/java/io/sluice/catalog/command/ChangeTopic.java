package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Descriptors;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic on all of its brokers, and perhaps which those are.
 * Of the system topics only the template can be changed.
 *
 * @param expectedVersion null accepts any
 */
public record ChangeTopic(
        String name,
        TopicEdit edit,
        Placing placing,
        @Nullable Long expectedVersion,
        RequestContext context) implements Command {

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic topic = Existing.topic(catalog, name);
        Records.checkVersion("topic", name, topic.version(), expectedVersion);
        return name.equals(Names.TEMPLATE) ? changeTemplate(catalog, draft) : change(catalog, topic);
    }

    private Transition change(Catalog catalog, Topic topic) {
        return new TopicMove(catalog, topic, context)
                .to(new Placer(catalog, name).forChanged(topic, placing, edit), edit, placing.explain());
    }

    private Transition changeTemplate(Catalog catalog, Draft draft) {
        if (!edit.settings().applyToDefaults().equals(Descriptors.defaults(TopicSettings.class))) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The template has queues and a permission, but no retention, message type, owners, description"
                            + " or labels.");
        }
        if (!placing.equals(Placing.DEFAULT)) {
            throw ErrorCode.INVALID_REQUEST.exception("The template is always on every broker, with equal queues.");
        }
        CreationPolicy was = catalog.policy();
        boolean sized = was.templateSized() || edit.readQueues() != null || edit.writeQueues() != null;
        CreationPolicy policy = new CreationPolicy(
                was.enabled(),
                was.chosenRule(),
                edit.applyTo(was.template()),
                sized,
                was.refusesNewGroups(),
                was.replication());
        if (policy.equals(was)) {
            return new Transition.Unchanged();
        }
        draft.put(policy);
        String summary = "Changed the template %s from %s to %s.".formatted(name, was.template(), policy.template());
        return draft.showing(was, policy).finish(Action.CHANGE_TOPIC, name, summary);
    }
}
