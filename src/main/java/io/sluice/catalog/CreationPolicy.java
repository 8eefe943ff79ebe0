package io.sluice.catalog;

import io.sluice.config.QueueRule;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/**
 * What a first send to an unknown topic does, and the first use of a group, in the whole cluster.
 *
 * @param chosenRule null until an operator chooses one
 * @param template what the topic {@code TBW102} shows on every broker
 * @param templateSized whether an operator has ever set its number of queues
 */
public record CreationPolicy(
        boolean enabled,
        @Nullable QueueRule chosenRule,
        Queues template,
        boolean templateSized,
        boolean refusesNewGroups) {
    public static final CreationPolicy DEFAULT = new CreationPolicy(true, null, Queues.of(8), false, false);

    /** Someone who sizes the template expects topics of that size, although stock clients always ask for 4. */
    public QueueRule rule() {
        return chosenRule != null ? chosenRule : templateSized ? QueueRule.TEMPLATE : QueueRule.CLIENT;
    }

    public boolean createsGroups() {
        return !refusesNewGroups;
    }
}
