package io.sluice.catalog;

import io.sluice.config.Keys;
import io.sluice.config.QueueRule;
import io.sluice.model.Queues;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cluster-wide settings: what a first send to an unknown topic does, the first use of a group, and replication.
 *
 * @param chosenRule null until an operator chooses one
 * @param template what the topic {@code TBW102} shows on every broker
 * @param templateSized whether an operator has ever set its number of queues
 * @param replication null in what a release before replication by default has stored
 */
public record CreationPolicy(
        boolean enabled,
        @Nullable QueueRule chosenRule,
        Queues template,
        boolean templateSized,
        boolean refusesNewGroups,
        @Nullable ReplicationFactor replication) {
    public static final CreationPolicy DEFAULT = new CreationPolicy(true, null, Queues.of(8), false, false, null);

    /** Someone who sizes the template expects topics of that size, although RocketMQ's clients always ask for 4. */
    public QueueRule rule() {
        return chosenRule != null ? chosenRule : templateSized ? QueueRule.TEMPLATE : QueueRule.CLIENT;
    }

    public ReplicationFactor factor() {
        return Objects.requireNonNullElse(replication, ReplicationFactor.NONE);
    }

    public CreationPolicy with(ReplicationFactor factor) {
        return factor.equals(factor())
                ? this
                : new CreationPolicy(enabled, chosenRule, template, templateSized, refusesNewGroups, factor);
    }

    public boolean createsGroups() {
        return !refusesNewGroups;
    }

    /** By the settings' keys. {@code defaultTopicQueueNums} has no value while the two numbers of queues differ. */
    public Map<String, String> asSettings() {
        Map<String, String> values = new TreeMap<>();
        values.put(Keys.AUTO_CREATE_TOPIC_ENABLE.name(), Boolean.toString(enabled));
        values.put(Keys.AUTO_CREATE_SUBSCRIPTION_GROUP.name(), Boolean.toString(createsGroups()));
        values.put(Keys.AUTO_CREATE_QUEUE_RULE.name(), rule().name().toLowerCase(Locale.ROOT));
        values.put(Keys.READ_QUEUE_NUMS.name(), Integer.toString(template.readQueues()));
        values.put(Keys.WRITE_QUEUE_NUMS.name(), Integer.toString(template.writeQueues()));
        values.put(Keys.PERM.name(), Integer.toString(template.permission().bits()));
        values.put(Keys.REPLICATION_FACTOR.name(), Integer.toString(factor().value()));
        if (template.readQueues() == template.writeQueues()) {
            values.put(Keys.DEFAULT_TOPIC_QUEUE_NUMS.name(), Integer.toString(template.writeQueues()));
        }
        return values;
    }
}
