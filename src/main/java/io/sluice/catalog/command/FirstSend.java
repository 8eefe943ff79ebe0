package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.catalog.policy.Rule;
import io.sluice.catalog.policy.Template;
import io.sluice.config.QueueRule;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether a first send may create its topic, and with which queues. The command that creates the topic and
 * the explanation for operators both use it, so they cannot differ.
 *
 * @param askedQueues as in {@link CreateOnFirstSend}, and likewise {@code usesTemplateRoute}
 */
public record FirstSend(Catalog catalog, String name, int askedQueues, boolean usesTemplateRoute) {
    public @Nullable Rule rule() {
        return catalog.governance().ruleFor(name);
    }

    /** Null is {@code TBW102}. */
    public @Nullable Template template() {
        Rule rule = rule();
        return rule == null || rule.template() == null
                ? null
                : catalog.governance().templates().get(rule.template());
    }

    /** Why only an operator can create it, as the end of a sentence; null if a send can. */
    public @Nullable String obstacle() {
        Rule rule = rule();
        if (rule != null && rule.effect() != Rule.Effect.CREATE) {
            String effect = rule.effect() == Rule.Effect.REFUSE ? "refuses it" : "requires approval";
            return "the rule '%s' %s%s"
                    .formatted(
                            rule.pattern(), effect, rule.note().isEmpty() ? "" : " (" + Text.escape(rule.note()) + ")");
        }
        TopicRequest request = catalog.governance().requests().get(name);
        if (catalog.policy().enabled() && request != null && request.status() == TopicRequest.Status.REJECTED) {
            return "an operator decided against it";
        }
        if (!catalog.policy().enabled()) {
            return "autoCreateTopicEnable is false";
        }
        return TopicRules.hasRoom(catalog)
                ? null
                : "the cluster has its maxTopics of "
                        + catalog.governance().limits().maxTopics();
    }

    /** Why no topic can have this name; null if one can. */
    public @Nullable String nameFault() {
        try {
            TopicRules.checkNew(name);
            return null;
        } catch (SluiceException e) {
            return e.getMessage();
        }
    }

    /** Whether nothing but the rate of creations could keep the topic from being created. */
    public boolean wouldCreate() {
        return catalog.findTopic(name) == null && nameFault() == null && obstacle() == null;
    }

    /** Null unless too many have been created in this minute, with those that are {@code ahead} of this one. */
    public @Nullable Refused tooFast(long nowMs, int ahead) {
        int most = catalog.governance().limits().maxPerMinute();
        if (catalog.governance().creationRate().plusOne(nowMs).count() + ahead <= most) {
            return null;
        }
        return new Refused(ErrorCode.LIMIT_REACHED, """
                The topic '%s' does not exist, and was not created because first sends may create %s in a minute, \
                which is maxPerMinute. Send again in a minute.\
                """.formatted(name, Formatting.count(most, "topic")));
    }

    /** Throws {@code NO_ELIGIBLE_BROKER}. */
    public Map<String, Queues> placement() {
        return new Placer(catalog, name).forNew(Placing.DEFAULT, TopicEdit.of(size()));
    }

    /** Every queue that can be written can be read, whatever the template says, or messages would be stranded. */
    public Queues size() {
        Queues model = model();
        int routed = usesTemplateRoute
                ? Math.min(askedQueues, catalog.policy().template().readQueues())
                : 0;
        int write = Math.max(ruledWriteQueues(), routed);
        return new Queues(followsClient() ? write : Math.max(write, model.readQueues()), write, model.permission());
    }

    /** How that size came about. */
    public String account() {
        Template named = template();
        String template = named == null
                ? "The template has " + model()
                : "The rule '%s' names the template '%s', which has %s"
                        .formatted(Objects.requireNonNull(rule()).pattern(), named.name(), model());
        if (askedQueues <= 0) {
            return template + ", and the client asked for no number.";
        }
        String counts = named != null
                ? "A named template counts"
                : "Under autoCreateQueueRule="
                        + (followsClient() ? "client the smaller counts" : "template the template counts");
        boolean raised = size().writeQueues() > ruledWriteQueues();
        return "%s, and the client asked for %s. %s%s."
                .formatted(
                        template,
                        askedQueues,
                        counts,
                        raised ? ", raised to cover the queues that the client already uses" : "");
    }

    private Queues model() {
        Template named = template();
        return named == null ? catalog.policy().template() : named.queues();
    }

    private int ruledWriteQueues() {
        return followsClient() ? Math.min(askedQueues, model().writeQueues()) : model().writeQueues();
    }

    private boolean followsClient() {
        return askedQueues > 0 && template() == null && catalog.policy().rule() == QueueRule.CLIENT;
    }
}
