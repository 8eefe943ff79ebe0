package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.policy.Rule;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a topic, with its messages and its groups' offsets.
 *
 * @param force even if groups subscribe to it
 * @param block leaves a rule that refuses the name, so that a producer cannot bring the topic back
 * @param expectedVersion null accepts any
 */
public record DeleteTopic(
        String name, boolean force, boolean block, @Nullable Long expectedVersion, RequestContext context)
        implements Command {
    private static final int MAX_NAMED = 5;

    public DeleteTopic(String name, boolean force, @Nullable Long expectedVersion, RequestContext context) {
        this(name, force, false, expectedVersion, context);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic topic = Existing.topic(catalog, name);
        TopicRules.checkIsNotSystem(topic, "deleted");
        Records.checkVersion("topic", name, topic.version(), expectedVersion);
        List<Group> readers = catalog.readersOf(topic.id()).toList();
        if (!force && !readers.isEmpty()) {
            throw subscribed(readers);
        }

        draft.delete(topic);
        if (block) {
            String note = "it was deleted" + (context.reason().isEmpty() ? "" : ": " + context.reason());
            String fitting = note.substring(0, Math.min(note.length(), PutRule.MAX_NOTE_LENGTH));
            new PutRule(name, Rule.Effect.REFUSE, null, fitting, null, context).putInto(draft, catalog);
        }
        String summary = "Deleted the topic '%s'%s.".formatted(name, block ? ", and blocked its name" : "");
        return draft.showing(topic, null).finish(Action.DELETE_TOPIC, name, summary);
    }

    private SluiceException subscribed(List<Group> readers) {
        String named = readers.stream()
                .limit(MAX_NAMED)
                .map(Group::name)
                .collect(Collectors.joining(", ", "", readers.size() > MAX_NAMED ? ", ..." : ""));
        return ErrorCode.IN_USE.exception(
                "The topic '%s' is read by %s (%s). Unsubscribe them, or delete it with force."
                        .formatted(name, Formatting.count(readers.size(), "group"), named));
    }
}
