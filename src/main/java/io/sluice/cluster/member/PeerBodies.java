package io.sluice.cluster.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CommandIds;
import io.sluice.catalog.command.Transition;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.QuorumStatus;
import io.sluice.model.Address;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bodies of the calls between nodes, other than Raft's. They follow the rules of {@link NodeProtocol}. */
final class PeerBodies {
    /** How long the leader holds a {@link Follow} when there is no new change. */
    static final int FOLLOW_WAIT_MS = 500;

    private PeerBodies() {}

    /**
     * A node's description of itself.
     *
     * @param process differs at each start, and between two copies of one data directory
     * @param index of its copy of the catalog; 0 if it is empty, and then its {@code clusterId} means nothing
     * @param clustered whether it has ever joined a cluster
     * @param leader where it last found the leader
     * @param broker its {@code brokerName}; null without that role
     */
    record Status(
            Address address,
            String nodeId,
            UUID process,
            UUID clusterId,
            long index,
            boolean clustered,
            List<Address> seeds,
            boolean leads,
            @Nullable Address leader,
            @Nullable String broker) {}

    /** Asks a node for the {@link Status} that it gets when it calls this address. */
    record CallBack(Address address) {}

    /** Asks about a broker that the node is the master of. */
    record OfBroker(String broker) {}

    /**
     * A point in a catalog's history.
     *
     * @param timeMs of the change with that index, which tells two histories apart
     */
    record Position(long index, long timeMs) {
        static Position of(Catalog catalog) {
            List<AuditEntry> audit = catalog.recentAudit();
            return new Position(
                    catalog.index(),
                    audit.isEmpty() ? 0 : audit.get(audit.size() - 1).context().timeMs());
        }
    }

    /** @param joinsFrom the position of a starting node's catalog, which must be in the leader's history */
    record Submit(
            String commandId, String command, @Nullable Position joinsFrom) {
        static Submit of(Command command, @Nullable Position joinsFrom) {
            String json = new String(NodeProtocol.write(command), UTF_8);
            return new Submit(CommandIds.idOf(command.getClass()), json, joinsFrom);
        }

        Command toCommand() throws IOException {
            Class<? extends Command> type = CommandIds.findType(commandId);
            if (type == null) {
                throw IncompatibleNodeException.unknown("command", commandId);
            }
            return NodeProtocol.readStrictly(command.getBytes(UTF_8), type);
        }
    }

    /**
     * The result of a {@link Submit}.
     *
     * @param evaluated false if nothing was done, and the leader is to be looked for again
     * @param index of a catalog that shows the outcome
     */
    record Outcome(boolean evaluated, long index, Transition.@Nullable Refused refusal) {
        static final Outcome TRY_AGAIN = new Outcome(false, 0, null);
    }

    /** Asks for the changes after the node's index. It is also the node's heartbeat. */
    record Follow(QuorumStatus.Present from) {}

    /**
     * @param behind whether the changes are no longer kept, so that the node must fetch a snapshot
     * @param voters as in {@link QuorumStatus}; null while they are being changed
     */
    record Update(
            List<Change> changes, boolean behind, @Nullable List<Long> voters) {}
}
