package io.sluice.cli.migrate;

import io.sluice.admin.body.NewGroup;
import io.sluice.catalog.Broker;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.Patch;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.model.Limits;
import io.sluice.model.MessageType;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.GroupView;
import io.sluice.ops.view.MessagePage;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.TopicView;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.protocol.remoting.remote.Inventory;
import io.sluice.protocol.remoting.remote.Omission;
import io.sluice.protocol.remoting.remote.RemoteQueue;
import io.sluice.protocol.remoting.remote.Remotes;
import io.sluice.wire.OffsetRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares RocketMQ with Sluice, and changes neither. */
final class ImportPlanner {
    private final List<Inventory> sources;
    private final AdminClient sluice;
    private final Remotes remotes;
    private final List<String> brokers;
    private final Set<Omission> omissions = new LinkedHashSet<>();

    ImportPlanner(List<Inventory> sources, AdminClient sluice, Remotes remotes) {
        this.sources = sources;
        this.sluice = sluice;
        this.remotes = remotes;
        this.brokers = sluice.all("/brokers", BrokerView.class).stream()
                .filter(broker -> broker.kind() != Broker.Kind.SPECIAL && broker.mode() == Broker.Mode.READ_WRITE)
                .map(BrokerView::name)
                .sorted()
                .toList();
        if (brokers.isEmpty()) {
            throw new CommandFailure(Exit.FAILED, "Sluice has no broker that takes new topics.");
        }
    }

    /** With no topics named it takes all, and every group; otherwise the groups that read those. */
    ImportPlan plan(List<String> named) {
        Set<String> names = new TreeSet<>();
        sources.forEach(source -> names.addAll(source.topics().keySet()));
        for (String name : named) {
            if (!names.contains(name)) {
                throw new CommandFailure(Exit.NOT_FOUND, "RocketMQ has no topic " + Text.quote(name) + " to import.");
            }
        }
        List<ImportPlan.Topic> topics = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (String name : named.isEmpty() ? names : new TreeSet<>(named)) {
            try {
                topics.add(topic(name));
            } catch (CommandFailure | SluiceException refusal) {
                refusals.add(name + ": " + refusal.getMessage());
            }
        }
        Set<String> groups = new TreeSet<>();
        topics.forEach(topic -> groups.addAll(topic.readers()));
        if (named.isEmpty()) {
            sources.forEach(source -> groups.addAll(source.groups().keySet()));
        }
        sources.stream()
                .flatMap(source -> source.pending().stream())
                .filter(omission -> named.isEmpty() || omission.concernsAnyOf(groups))
                .forEach(omissions::add);
        sluice.all("/groups", GroupView.class).forEach(group -> groups.remove(group.name()));
        List<NewGroup> created = groups.stream().map(this::group).toList();
        return new ImportPlan(topics, created, List.copyOf(omissions), refusals);
    }

    private ImportPlan.Topic topic(String name) {
        Optional<TopicView> existing = find(name);
        Map<String, TopicView.Placement> placed = existing.map(TopicView::brokers).orElse(List.of()).stream()
                .collect(Collectors.toMap(TopicView.Placement::broker, placement -> placement));
        Map<String, Integer> counts = new HashMap<>();
        List<ImportPlan.Queue> queues = new ArrayList<>();
        for (Inventory source : sources) {
            Inventory.TopicConfig config = source.topics().get(name);
            if (config != null && !config.unusualAttributes().isEmpty()) {
                omit(Omission.Kind.SETTINGS, "%s has the attributes %s.".formatted(name, config.unusualAttributes()));
            }
            for (int number = 0; config != null && number < config.queues(); number++) {
                String broker = brokerFor(source);
                int queue = counts.merge(broker, 1, Integer::sum) - 1;
                OffsetRange wanted = new RemoteQueue(remotes.source(source.address()), name, number).range();
                queues.add(new ImportPlan.Queue(
                        source,
                        number,
                        permissionOf(config, number),
                        wanted,
                        broker,
                        queue,
                        held(placed.get(broker), queue),
                        positions(source, name, number)));
            }
        }
        Map<String, Integer> now = new TreeMap<>();
        placed.forEach((broker, placement) -> now.put(broker, placement.readQueues()));
        ImportPlan.Topic topic = new ImportPlan.Topic(
                name,
                queues,
                now,
                existing.map(found -> found.settings().profile().labels()).orElse(Map.of()),
                typeOf(name));
        checkQueues(topic);
        queues.forEach(queue -> checkHeld(name, queue));
        checkPermissions(topic, placed);
        return topic;
    }

    /** None where RocketMQ's brokers disagree. */
    private @Nullable MessageType typeOf(String topic) {
        List<MessageType> types = sources.stream()
                .flatMap(source -> Stream.ofNullable(source.topics().get(topic)))
                .flatMap(config -> Stream.ofNullable(config.messageType()))
                .distinct()
                .toList();
        if (types.size() > 1) {
            omit(Omission.Kind.SETTINGS, "%s has the message types %s on different brokers.".formatted(topic, types));
        }
        return types.size() == 1 ? types.get(0) : null;
    }

    /** Every queue that exists stays readable, so that none of its messages is stranded. */
    private static Permission permissionOf(Inventory.TopicConfig config, int queue) {
        int allowed = queue < config.writeQueueNums() ? Permission.READ_WRITE.bits() : Permission.READ.bits();
        return Permission.ofBits(config.permission().bits() & allowed);
    }

    /** A topic that exists keeps its own permission, which its operator may have opened for the move. */
    private void checkPermissions(ImportPlan.Topic topic, Map<String, TopicView.Placement> placed) {
        Map<String, Queues> shares = new HashMap<>();
        placed.forEach((broker, now) ->
                shares.put(broker, new Queues(now.readQueues(), now.writeQueues(), Permission.ofBits(now.perm()))));
        for (ImportPlan.Queue queue : topic.queues()) {
            Queues share = shares.computeIfAbsent(queue.broker(), topic::share);
            if ((queue.queue() < share.writable() && !queue.permission().canWrite())
                    || (queue.queue() < share.readable() && !queue.permission().canRead())) {
                omit(
                        Omission.Kind.SETTINGS,
                        "%s has queues with perm %s on RocketMQ's %s, and they allow more on Sluice's %s."
                                .formatted(
                                        topic.name(),
                                        queue.permission().bits(),
                                        queue.source().broker(),
                                        queue.broker()));
            }
        }
    }

    private void omit(Omission.Kind kind, String sentence) {
        omissions.add(new Omission(kind, sentence));
    }

    /**
     * Its namesake, if they all have one. Otherwise they are assigned in the order of the names, which is the order of
     * a client's list of queues, so a key keeps its place in that.
     */
    private String brokerFor(Inventory source) {
        List<String> names = sources.stream().map(Inventory::broker).toList();
        return brokers.containsAll(names)
                ? source.broker()
                : brokers.get(names.indexOf(source.broker()) * brokers.size() / names.size());
    }

    private Optional<TopicView> find(String topic) {
        try {
            return Optional.of(sluice.get(AdminClient.path("topic", topic), TopicView.class));
        } catch (CommandFailure failure) {
            if (failure.exitCode() == Exit.NOT_FOUND) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private static OffsetRange held(TopicView.@Nullable Placement placement, int queue) {
        if (placement == null || queue >= placement.readQueues()) {
            return new OffsetRange(0, 0);
        }
        if (placement.offsets() == null) {
            throw new CommandFailure(Exit.UNREACHABLE, placement.broker() + " did not answer: " + placement.error());
        }
        TopicView.Offsets offsets = placement.offsets().get(queue);
        return new OffsetRange(offsets.minOffset(), offsets.maxOffset());
    }

    private static Map<String, Long> positions(Inventory source, String topic, int queue) {
        Map<String, Long> positions = new TreeMap<>();
        source.offsets().getOrDefault(topic, Map.of()).forEach((group, offsets) -> {
            if (offsets.getOrDefault(queue, -1L) >= 0) {
                positions.put(group, offsets.getOrDefault(queue, 0L));
            }
        });
        return positions;
    }

    /** Queues may be added where they cannot shift others, which is on a broker that takes those of one source. */
    private static void checkQueues(ImportPlan.Topic topic) {
        Map<String, Integer> needed = topic.needed();
        topic.placed().forEach((broker, count) -> {
            boolean mayGrow = topic.queues().stream()
                    .filter(queue -> queue.broker().equals(broker))
                    .allMatch(queue -> queue.queue() == queue.sourceQueue());
            int wanted = needed.getOrDefault(broker, 0);
            if (count > wanted || (count < wanted && !mayGrow)) {
                throw new CommandFailure(Exit.FAILED, """
                        It has the queues %s in Sluice, and RocketMQ's need %s. See that all of RocketMQ's brokers \
                        are up, or delete it in Sluice.\
                        """.formatted(topic.placed(), needed));
            }
        });
    }

    /** Going on after another's messages would leave out those of RocketMQ's that have the same offsets. */
    private void checkHeld(String topic, ImportPlan.Queue queue) {
        long end = queue.held().max();
        if (end > queue.wanted().max()
                || (!queue.held().isEmpty() && end > queue.wanted().min() && !endsAlike(topic, queue))) {
            throw new CommandFailure(
                    Exit.FAILED,
                    "Its queue %s on %s has messages that are not from RocketMQ's %s."
                            .formatted(queue.queue(), queue.broker(), queue));
        }
        if (end > 0 && end < queue.wanted().min()) {
            omit(
                    Omission.Kind.EXPIRED,
                    "%s messages of %s, in %s, have expired in RocketMQ since the last import."
                            .formatted(queue.wanted().min() - end, topic, queue));
        }
    }

    private boolean endsAlike(String topic, ImportPlan.Queue queue) {
        long last = queue.held().max() - 1;
        String path = "%s/messages?limit=1&broker=%s&queue=%s&offset=%s"
                .formatted(AdminClient.path("topic", topic), AdminClient.encode(queue.broker()), queue.queue(), last);
        List<MessageView> ours = sluice.get(path, MessagePage.class).items();
        List<MessageReader.Read> theirs = new RemoteQueue(
                        remotes.source(queue.source().address()), topic, queue.sourceQueue())
                .pull(last)
                .messages();
        return !ours.isEmpty()
                && !theirs.isEmpty()
                && ours.get(0).messageId().equals(theirs.get(0).attributes().id())
                && ours.get(0).bornAt().toEpochMilli()
                        == theirs.get(0).attributes().bornTimeMs();
    }

    private boolean pops(String group) {
        return sources.stream().anyMatch(source -> source.popping().contains(group));
    }

    /** As on the first broker that has it. It may read any topic, as it could in RocketMQ. */
    private NewGroup group(String name) {
        Inventory.GroupConfig config = sources.stream()
                .flatMap(source -> Stream.ofNullable(source.groups().get(name)))
                .findFirst()
                .orElseThrow();
        int maxRetries = (int) GroupSettings.RETRIES.domain().max();
        Integer retries = config.retryMaxTimes() == SubscriptionSettings.DEFAULT_RETRIES
                ? null
                : Math.max(0, Math.min(config.retryMaxTimes(), maxRetries));
        if (config.retryMaxTimes() > maxRetries) {
            omit(
                    Omission.Kind.SETTINGS,
                    "The group %s has retryMaxTimes %s, and gets the limit of %s."
                            .formatted(name, config.retryMaxTimes(), maxRetries));
        }
        GroupSettings.Mode mode = pops(name) ? GroupSettings.Mode.SHARED : GroupSettings.Mode.CLUSTER;
        Patch<GroupSettings> values = GroupSettings.inMode(mode)
                .set(GroupSettings.AUTO_SUBSCRIBE, true)
                .set(GroupSettings.RETRIES, retries)
                .set(GroupSettings.PAUSED, !config.consumeEnable())
                .set(GroupSettings.FIFO, config.consumeMessageOrderly())
                .set(GroupSettings.RETRY_DELAYS, delaysOf(name, config));
        return new NewGroup(name, values, ImportRun.REASON);
    }

    private List<Long> delaysOf(String group, Inventory.GroupConfig config) {
        List<Long> delaysMs = config.retryDelaysMs().stream()
                .limit(GroupSettings.MAX_RETRY_DELAYS)
                .map(ms -> Math.max(0, Math.min(ms, Limits.MAX_DELAY_MS)))
                .toList();
        if (!delaysMs.equals(config.retryDelaysMs())) {
            omit(
                    Omission.Kind.SETTINGS,
                    "The group %s gets only its first %s retry delays, each of up to a year."
                            .formatted(group, GroupSettings.MAX_RETRY_DELAYS));
        }
        return delaysMs;
    }
}
