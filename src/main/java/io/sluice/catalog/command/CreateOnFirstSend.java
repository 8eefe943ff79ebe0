package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.config.QueueRule;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.Map;

/**
 * Creates a topic from the template, on every eligible broker, because a send needs it. Of many that race, the first
 * creates it and the rest find it.
 *
 * @param askedQueues how many the client would like on each broker; 0 if it does not say
 * @param usesTemplateRoute whether the client will spread its sends, for a while, over the template's read queues, up
 *     to the number that it asked for. The topic must cover those.
 */
public record CreateOnFirstSend(String name, int askedQueues, boolean usesTemplateRoute, Cause cause)
        implements Command {

    @Override
    public Transition applyTo(Catalog catalog) {
        if (catalog.findTopic(name) != null) {
            return new Transition.Unchanged();
        }
        Refused refused = TopicRules.checkNew(name);
        if (refused != null) {
            return refused;
        }
        CreationPolicy policy = catalog.policy();
        if (!policy.enabled()) {
            return new Refused(ErrorCode.CREATION_DISABLED, """
                    The topic '%s' does not exist, and was not created because autoCreateTopicEnable is false. \
                    Check the name, or create it with: sluice topic create %s\
                    """.formatted(name, name));
        }
        return Transition.orRefusal(() -> create(catalog, policy));
    }

    private Transition create(Catalog catalog, CreationPolicy policy) {
        Queues queues = size(policy);
        Map<String, Queues> placement = new Placer(catalog, name).forNew(Placing.DEFAULT, TopicEdit.of(queues));
        Draft draft = new Draft(catalog, cause);
        Topic topic = draft.addTopic(name, Topic.Origin.AUTOMATIC, placement, null);
        String summary = "Created the topic '%s' on its first send with %s. %s"
                .formatted(name, Words.of(placement), explain(policy, queues));
        return draft.showing(null, topic).finish(Action.CREATE_TOPIC, name, summary);
    }

    /** Every queue that can be written can be read, whatever the template says, or messages would be stranded. */
    private Queues size(CreationPolicy policy) {
        Queues template = policy.template();
        int write = Math.max(
                ruledWriteQueues(policy), usesTemplateRoute ? Math.min(askedQueues, template.readQueues()) : 0);
        int read = followsClient(policy) ? write : Math.max(write, template.readQueues());
        return new Queues(read, write, template.permission());
    }

    private int ruledWriteQueues(CreationPolicy policy) {
        int template = policy.template().writeQueues();
        return followsClient(policy) ? Math.min(askedQueues, template) : template;
    }

    private boolean followsClient(CreationPolicy policy) {
        return askedQueues > 0 && policy.rule() == QueueRule.CLIENT;
    }

    private String explain(CreationPolicy policy, Queues queues) {
        String template = "The template has " + policy.template();
        if (askedQueues <= 0) {
            return template + ", and the client asked for no number.";
        }
        return "%s, and the client asked for %s. Under autoCreateQueueRule=%s%s."
                .formatted(
                        template,
                        askedQueues,
                        followsClient(policy) ? "client the smaller counts" : "template the template counts",
                        queues.writeQueues() > ruledWriteQueues(policy)
                                ? ", raised to cover the queues that the client already uses"
                                : "");
    }
}
