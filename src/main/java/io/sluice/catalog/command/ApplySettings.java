package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Run whenever a node reads its settings: applies the cluster-wide ones that differ from its last reading. One that was
 * removed goes back to its default. The others are left alone, so a restart does not undo what an operator did since.
 */
public record ApplySettings(String nodeId, Node.Settings settings, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = catalog.findNode(nodeId);
        if (node == null) {
            throw ErrorCode.INVALID_REQUEST.exception("The node " + nodeId + " is not registered.");
        }
        if (node.settings().equals(settings)) {
            return new Transition.Unchanged();
        }
        CreationPolicy policy = merge(catalog.policy(), node.settings());
        draft.put(node.withSettings(draft.version(), settings));
        draft.put(policy);
        String summary = """
                Applied the node's settings: autoCreateTopicEnable=%s, autoCreateQueueRule=%s, template of %s, \
                autoCreateSubscriptionGroup=%s, replicationFactor=%s.\
                """.formatted(
                        policy.enabled(),
                        Formatting.of(policy.rule()),
                        policy.template(),
                        policy.createsGroups(),
                        policy.factor().value());
        return draft.showing(catalog.policy(), policy)
                .finish(Action.APPLY_SETTINGS, Objects.requireNonNullElse(node.broker(), nodeId), summary);
    }

    private CreationPolicy merge(CreationPolicy now, Node.Settings last) {
        Queues template = now.template();
        Queues standard = CreationPolicy.DEFAULT.template();
        boolean resized = differs(last, Node.Settings::readQueues) || differs(last, Node.Settings::writeQueues);
        return new CreationPolicy(
                        pick(last, Node.Settings::autoCreate, now.enabled(), CreationPolicy.DEFAULT.enabled()),
                        differs(last, Node.Settings::queueRule) ? settings.queueRule() : now.chosenRule(),
                        new Queues(
                                pick(last, Node.Settings::readQueues, template.readQueues(), standard.readQueues()),
                                pick(last, Node.Settings::writeQueues, template.writeQueues(), standard.writeQueues()),
                                pick(last, Node.Settings::permission, template.permission(), standard.permission())),
                        resized ? settings.readQueues() != null || settings.writeQueues() != null : now.templateSized(),
                        !pick(last, Node.Settings::autoCreateGroups, now.createsGroups(), true),
                        now.replication())
                .with(
                        differs(last, Node.Settings::replicationFactor)
                                ? now.factor().choosing(settings.replicationFactor())
                                : now.factor());
    }

    private <T> T pick(Node.Settings last, Function<Node.Settings, @Nullable T> setting, T current, T standard) {
        return differs(last, setting) ? Objects.requireNonNullElse(setting.apply(settings), standard) : current;
    }

    private <T> boolean differs(Node.Settings last, Function<Node.Settings, @Nullable T> setting) {
        return !Objects.equals(setting.apply(last), setting.apply(settings));
    }
}
