package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Domain;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.Map;

/** The change of one topic, as every command that edits one makes it. Queues that it takes away begin a shrink. */
record TopicMove(Catalog catalog, Topic topic, RequestContext context) {
    Transition to(Map<String, Queues> wanted) {
        return to(wanted, TopicEdit.NONE, "");
    }

    /** The edit's permission and retention hold for the queues that are being removed too. */
    Transition to(Map<String, Queues> wanted, TopicEdit edit, String remark) {
        Draft draft = new Draft(catalog, context);
        Map<String, Queues> held = new HashMap<>(topic.placement());
        held.replaceAll(
                (broker, queues) -> TopicEdit.ofPermission(edit.permission()).applyTo(queues));
        TopicSettings settings = edit.settings().applyTo(topic.settings());
        Topic moved = topic.changed(topic.version(), held, settings.retentionMs())
                .movedTo(draft.version(), wanted, context.timeMs())
                .described(settings.profile());
        if (moved.equals(topic.changed(draft.version(), topic.placement(), topic.retentionMs()))) {
            return new Transition.Unchanged();
        }
        TopicRules.checkIsNotSystem(topic, "changed");
        draft.put(moved);

        return draft.showing(topic, moved).finish(AuditEntry.Action.CHANGE_TOPIC, topic.name(), summary(moved, remark));
    }

    private String summary(Topic moved, String remark) {
        String described = Formatting.difference(topic.profile(), moved.profile());
        if (!described.isEmpty() && describe(topic).equals(describe(moved))) {
            return "Changed the topic '%s': %s.".formatted(topic.name(), described);
        }
        return "Changed the topic '%s' from %s to %s.%s%s"
                .formatted(topic.name(), describe(topic), describe(moved), remark, describeShrinks(moved));
    }

    private static String describe(Topic topic) {
        Long retentionMs = topic.retentionMs();
        return Formatting.of(topic.intended())
                + (retentionMs == null
                        ? ""
                        : ", kept "
                                + (retentionMs == Domain.UNLIMITED
                                        ? "without a limit"
                                        : "for " + Formatting.duration(retentionMs)));
    }

    private static String describeShrinks(Topic topic) {
        return topic.shrinks().isEmpty()
                ? ""
                : " The queues that it loses on %s are removed once they have been read."
                        .formatted(String.join(", ", topic.shrinks().keySet()));
    }
}
