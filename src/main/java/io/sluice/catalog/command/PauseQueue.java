package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.Text;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stops or resumes a group's reading of one queue. */
public record PauseQueue(String group, String topic, String broker, int queue, boolean paused, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic read = Existing.topic(catalog, topic);
        Subscription was = Existing.subscription(catalog, Existing.group(catalog, group), read);
        if (paused || !was.pausedOn(broker).contains(queue)) {
            checkExists(read);
        }
        if (was.pausedOn(broker).contains(queue) == paused) {
            return new Transition.Unchanged();
        }
        Subscription changed = was.with(draft.version(), was.settings(), pausedQueues(was));
        draft.put(changed);
        String summary = "%s queue %s of the topic '%s' on %s for the group '%s'."
                .formatted(paused ? "Paused" : "Resumed", queue, topic, broker, group);
        return draft.showing(was, changed).finish(AuditEntry.Action.CHANGE_SUBSCRIPTION, group, summary);
    }

    private void checkExists(Topic read) {
        Queues queues = read.placement().get(broker);
        if (queues == null || queue < 0 || queue >= queues.count()) {
            throw ErrorCode.NO_SUCH_QUEUE.exception(
                    "The topic '%s' has no queue %s on %s.".formatted(topic, queue, Text.quote(broker)));
        }
    }

    private Map<String, Set<Integer>> pausedQueues(Subscription was) {
        Set<Integer> here = new TreeSet<>(was.pausedOn(broker));
        if (!here.remove(queue)) {
            here.add(queue);
        }
        Map<String, Set<Integer>> all = new TreeMap<>(was.pausedQueues());
        all.put(broker, Collections.unmodifiableSet(here));
        all.values().removeIf(Set::isEmpty);
        return Collections.unmodifiableMap(all);
    }
}
