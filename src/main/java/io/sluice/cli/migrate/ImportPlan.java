package io.sluice.cli.migrate;

import io.sluice.admin.body.NewGroup;
import io.sluice.catalog.GroupSettings;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.model.MessageType;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.protocol.remoting.remote.Inventory;
import io.sluice.protocol.remoting.remote.Omission;
import io.sluice.wire.OffsetRange;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an import is to do, worked out from both sides as they are now.
 *
 * @param omissions what is left behind
 * @param refusals why a topic is left out
 */
record ImportPlan(List<Topic> topics, List<NewGroup> groups, List<Omission> omissions, List<String> refusals) {
    /**
     * A queue of RocketMQ's and its place in Sluice.
     *
     * @param permission what RocketMQ lets clients do with it
     * @param wanted what RocketMQ has, and {@code held} what Sluice has
     * @param positions by group. They are read before the messages, so none is past the copy's end.
     */
    record Queue(
            Inventory source,
            int sourceQueue,
            Permission permission,
            OffsetRange wanted,
            String broker,
            int queue,
            OffsetRange held,
            Map<String, Long> positions) {
        /** Where the copy begins. A position before that would count what RocketMQ had expired as missed here. */
        long first() {
            return held.isEmpty() ? wanted.min() : held.min();
        }

        long toCopy() {
            return Math.max(0, wanted.max() - Math.max(wanted.min(), held.max()));
        }

        @Override
        public String toString() {
            return "queue " + sourceQueue + " of " + source.broker();
        }
    }

    /** {@code placed} is how many queues it has on each of Sluice's brokers now; empty if it does not exist. */
    record Topic(
            String name,
            List<Queue> queues,
            Map<String, Integer> placed,
            Map<String, String> labels,
            @Nullable MessageType messageType) {
        /** Its queues on one of Sluice's brokers. Only the last of them can be closed to writes by themselves. */
        Queues share(String broker) {
            List<Permission> each = queues.stream()
                    .filter(queue -> queue.broker().equals(broker))
                    .map(Queue::permission)
                    .toList();
            int writable = each.size();
            while (writable > 0 && !each.get(writable - 1).canWrite()) {
                writable--;
            }
            int bits = each.stream().mapToInt(Permission::bits).reduce(0, (one, other) -> one | other);
            return new Queues(each.size(), writable == 0 ? each.size() : writable, Permission.ofBits(bits));
        }

        /** Its labels once they name the brokers that it comes from. */
        Map<String, String> neededLabels() {
            return SourceLabels.naming(
                    queues.stream()
                            .map(queue -> queue.source().broker())
                            .collect(Collectors.toCollection(TreeSet::new)),
                    labels);
        }

        /** How many queues it is to have on each broker. */
        Map<String, Integer> needed() {
            return queues.stream().collect(Collectors.toMap(Queue::broker, queue -> 1, Integer::sum, TreeMap::new));
        }

        Set<String> readers() {
            return queues.stream()
                    .flatMap(queue -> queue.positions().keySet().stream())
                    .collect(Collectors.toCollection(TreeSet::new));
        }

        long toCopy() {
            return queues.stream().mapToLong(Queue::toCopy).sum();
        }
    }

    long toCopy() {
        return topics.stream().mapToLong(Topic::toCopy).sum();
    }

    void printTo(Output out) {
        Table table = new Table().row("TOPIC", "IN SLUICE", "QUEUES", "TO COPY", "GROUPS");
        for (Topic topic : topics) {
            List<String> queues = topic.needed().entrySet().stream()
                    .map(each -> each.getKey() + ":" + each.getValue())
                    .toList();
            table.row(
                    topic.name(), topic.placed().isEmpty() ? "new" : "exists", queues, topic.toCopy(), topic.readers());
        }
        table.printTo(out);
        if (!groups.isEmpty()) {
            out.line(
                    "New groups: " + groups.stream().map(ImportPlan::describe).collect(Collectors.joining(", ")) + ".");
        }
    }

    private static String describe(NewGroup group) {
        GroupSettings settings = group.values().applyToDefaults();
        return group.name()
                + (settings.mode() == GroupSettings.Mode.SHARED ? " (shared)" : "")
                + (settings.fifo() ? " (fifo)" : "")
                + (settings.paused() ? " (paused)" : "");
    }
}
