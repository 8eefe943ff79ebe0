package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.config.Keys;
import io.sluice.config.LiveEdit;
import io.sluice.config.Scope;
import io.sluice.config.Setting;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import io.sluice.model.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes settings of the whole cluster, and overrides one node's own. A cluster-wide one that is unset goes back to
 * what that node's settings say, or else to its default.
 *
 * @param expectedVersion as {@link #versionOf} gives it; null accepts any
 */
public record ChangeSettings(
        String nodeId, LiveEdit edit, @Nullable Long expectedVersion, RequestContext context) implements Command {
    /** What the audit entry shows. */
    private record Shown(Map<String, String> cluster, Map<String, String> node) {}

    /** Rises with each change to the settings that a node sees. Every change of the policy writes the template. */
    public static long versionOf(Catalog catalog, Node node) {
        Topic template = catalog.findTopic(Names.TEMPLATE);
        return Math.max(node.version(), template == null ? 0 : template.version());
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = catalog.findNode(nodeId);
        if (node == null) {
            throw Existing.noSuchNode(nodeId);
        }
        Records.checkVersion("configuration of", node.name(), versionOf(catalog, node), expectedVersion);
        CreationPolicy policy = edited(catalog.policy(), node.settings());
        Map<String, String> overrides = edit.applyTo(node.overrides());
        boolean ownChanged = !overrides.equals(node.overrides());
        if (policy.equals(catalog.policy()) && !ownChanged) {
            return new Transition.Unchanged();
        }
        if (!policy.equals(catalog.policy())) {
            draft.put(policy);
        }
        if (ownChanged) {
            draft.put(node.withOverrides(draft.version(), overrides));
        }
        return draft.showing(
                        new Shown(catalog.policy().asSettings(), node.overrides()),
                        new Shown(policy.asSettings(), overrides))
                .finish(AuditEntry.Action.CHANGE_SETTINGS, ownChanged ? node.name() : "cluster", summary(node));
    }

    private CreationPolicy edited(CreationPolicy now, Node.Settings own) {
        CreationPolicy standard = CreationPolicy.DEFAULT;
        Queues ownTemplate = new Queues(
                Objects.requireNonNullElse(own.readQueues(), standard.template().readQueues()),
                Objects.requireNonNullElse(
                        own.writeQueues(), standard.template().writeQueues()),
                Objects.requireNonNullElse(own.permission(), standard.template().permission()));
        Queues template = new Queues(
                queues(
                        Keys.READ_QUEUE_NUMS,
                        ownTemplate.readQueues(),
                        now.template().readQueues()),
                queues(
                        Keys.WRITE_QUEUE_NUMS,
                        ownTemplate.writeQueues(),
                        now.template().writeQueues()),
                pick(Keys.PERM, ownTemplate.permission(), now.template().permission()));
        return new CreationPolicy(
                        pick(
                                Keys.AUTO_CREATE_TOPIC_ENABLE,
                                Objects.requireNonNullElse(own.autoCreate(), standard.enabled()),
                                now.enabled()),
                        edit.find(Keys.AUTO_CREATE_QUEUE_RULE)
                                .orElse(edit.unsets(Keys.AUTO_CREATE_QUEUE_RULE) ? own.queueRule() : now.chosenRule()),
                        template,
                        isSized(now, own, template),
                        !pick(
                                Keys.AUTO_CREATE_SUBSCRIPTION_GROUP,
                                Objects.requireNonNullElse(own.autoCreateGroups(), standard.createsGroups()),
                                now.createsGroups()),
                        now.replication())
                .with(now.factor()
                        .choosing(edit.find(Keys.REPLICATION_FACTOR)
                                .orElse(
                                        edit.unsets(Keys.REPLICATION_FACTOR)
                                                ? own.replicationFactor()
                                                : now.factor().chosen())));
    }

    private boolean isSized(CreationPolicy now, Node.Settings own, Queues template) {
        List<Setting<Integer>> sizes =
                List.of(Keys.DEFAULT_TOPIC_QUEUE_NUMS, Keys.READ_QUEUE_NUMS, Keys.WRITE_QUEUE_NUMS);
        if (sizes.stream().anyMatch(size -> edit.find(size).isPresent())) {
            return true;
        }
        if (sizes.stream().noneMatch(edit::unsets)) {
            return now.templateSized();
        }
        Queues standard = CreationPolicy.DEFAULT.template();
        return own.readQueues() != null
                || own.writeQueues() != null
                || template.readQueues() != standard.readQueues()
                || template.writeQueues() != standard.writeQueues();
    }

    private int queues(Setting<Integer> side, int own, int current) {
        return pick(side, own, pick(Keys.DEFAULT_TOPIC_QUEUE_NUMS, own, current));
    }

    private <T> T pick(Setting<T> setting, T own, T current) {
        return edit.find(setting).orElse(edit.unsets(setting) ? own : current);
    }

    private String summary(Node node) {
        return Stream.concat(
                        edit.keysIn(Scope.CLUSTER).stream().map(key -> describe(key) + " for the cluster"),
                        edit.keysIn(Scope.NODE).stream().map(key -> describe(key) + " on " + node.name()))
                .collect(Collectors.joining(", ", "Changed settings: ", "."));
    }

    private String describe(String key) {
        String value = edit.set().get(key);
        if (value == null) {
            return key + " unset";
        }
        String meaning = LiveEdit.known(key).meaningOf(value);
        return key + "=" + Text.escape(value) + (meaning == null ? "" : " (" + meaning + ")");
    }
}
