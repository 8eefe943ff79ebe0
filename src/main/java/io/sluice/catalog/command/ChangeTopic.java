package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic on all of its brokers. Of the system topics only the template can be changed.
 *
 * @param expectedVersion null accepts any
 */
public record ChangeTopic(
        String name, TopicEdit edit, @Nullable Long expectedVersion, Cause cause) implements Command {

    @Override
    public Transition applyTo(Catalog catalog) {
        Topic topic = catalog.findTopic(name);
        if (topic == null) {
            return Refused.noSuchTopic(name);
        }
        Refused stale = TopicRules.checkVersion(topic, expectedVersion);
        if (stale != null) {
            return stale;
        }
        return name.equals(Names.TEMPLATE) ? changeTemplate(catalog) : change(catalog, topic);
    }

    private Transition change(Catalog catalog, Topic topic) {
        Map<String, Queues> placement = new HashMap<>(topic.placement());
        placement.replaceAll((broker, queues) -> edit.applyTo(queues));
        Long retentionMs = edit.applyToRetention(topic.retentionMs());
        if (placement.equals(topic.placement()) && Objects.equals(retentionMs, topic.retentionMs())) {
            return new Transition.Unchanged();
        }
        if (topic.origin() == Topic.Origin.SYSTEM) {
            return TopicRules.isSystem(topic, "changed");
        }
        Refused refused = TopicRules.checkRetention(catalog, edit.applyToRetention(null));
        if (refused != null) {
            return refused;
        }
        Draft draft = new Draft(catalog, cause);
        Topic changed = topic.changed(draft.version(), placement, retentionMs);
        draft.put(changed);
        String summary = "Changed the topic '%s' from %s to %s.".formatted(name, describe(topic), describe(changed));
        return draft.showing(topic, changed).finish(Action.CHANGE_TOPIC, name, summary);
    }

    private Transition changeTemplate(Catalog catalog) {
        if (edit.applyToRetention(null) != null) {
            return new Refused(
                    ErrorCode.INVALID_REQUEST, "The template has queues and a permission, but no retention.");
        }
        CreationPolicy was = catalog.policy();
        boolean sized = was.templateSized() || edit.readQueues() != null || edit.writeQueues() != null;
        CreationPolicy policy =
                new CreationPolicy(was.enabled(), was.chosenRule(), edit.applyTo(was.template()), sized);
        if (policy.equals(was)) {
            return new Transition.Unchanged();
        }
        Draft draft = new Draft(catalog, cause);
        draft.put(policy);
        String summary = "Changed the template %s from %s to %s.".formatted(name, was.template(), policy.template());
        return draft.showing(was, policy).finish(Action.CHANGE_TOPIC, name, summary);
    }

    private static String describe(Topic topic) {
        Long retentionMs = topic.retentionMs();
        return topic.placement().values().stream()
                        .distinct()
                        .map(Queues::toString)
                        .collect(Collectors.joining(" or "))
                + (retentionMs == null ? "" : ", kept for " + TopicRules.describe(retentionMs));
    }
}
