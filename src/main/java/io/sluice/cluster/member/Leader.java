package io.sluice.cluster.member;

import io.sluice.catalog.Change;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.LocalCatalogStore;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.PeerBodies.Follow;
import io.sluice.cluster.member.PeerBodies.Outcome;
import io.sluice.cluster.member.PeerBodies.Position;
import io.sluice.cluster.member.PeerBodies.Submit;
import io.sluice.cluster.member.PeerBodies.Update;
import io.sluice.cluster.raft.Voter;
import io.sluice.cluster.raft.VoterIncarnation;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Answers other nodes' calls while this node is the catalog's leader. Thread-safe. */
final class Leader implements AutoCloseable {

    private record Seen(QuorumStatus.Present node, long atMs) {}

    private final LocalJournal copy;
    private final RecentChanges recent;
    private final VoterLifecycle lifecycle;
    private final LocalCatalogStore store;
    private final Map<String, Seen> seen = new ConcurrentHashMap<>();

    Leader(LocalJournal copy, RecentChanges recent, VoterLifecycle lifecycle) {
        this.copy = copy;
        this.recent = recent;
        this.lifecycle = lifecycle;
        this.store = new LocalCatalogStore(copy, new RaftJournal(recent, lifecycle));
    }

    Outcome submit(Submit request) throws IOException {
        if (lifecycle.leading() == null) {
            return Outcome.TRY_AGAIN;
        }
        try {
            checkHistory(request.joinsFrom());
            return new Outcome(true, store.submit(request.toCommand()).join().index(), null);
        } catch (CompletionException e) {
            return refused(SluiceException.from(Objects.requireNonNull(e.getCause())));
        } catch (SluiceException e) {
            return refused(e);
        }
    }

    Update follow(Follow request) throws IOException {
        QuorumStatus.Present node = request.from();
        leading();
        if (copy.catalog().findNode(node.nodeId()) != null) {
            seen.put(node.nodeId(), new Seen(node, MonotonicClock.nowMs()));
        }
        recent.await(node.index() + 1, PeerBodies.FOLLOW_WAIT_MS);
        Voter voter = leading();
        List<Change> changes = recent.after(node.index());
        List<Long> voters = incarnations(voter);
        return new Update(
                changes == null ? List.of() : changes, changes == null, voter.areVotersSettled() ? voters : null);
    }

    QuorumStatus quorumStatus() throws IOException {
        Voter voter = leading();
        seen.values().removeIf(last -> MonotonicClock.nowMs() - last.atMs() > QuorumStatus.PRESENT_FOR_MS);
        return new QuorumStatus(
                voter.incarnation().address(),
                incarnations(voter),
                seen.values().stream().map(Seen::node).toList());
    }

    /** Milliseconds since the node's last call, or {@code Long.MAX_VALUE} if it has made none. */
    long silenceOf(String nodeId) {
        Seen last = seen.get(nodeId);
        return last == null ? Long.MAX_VALUE : MonotonicClock.nowMs() - last.atMs();
    }

    List<QuorumStatus.Present> heardWithin(long ms) {
        return seen.values().stream()
                .filter(last -> MonotonicClock.nowMs() - last.atMs() <= ms)
                .map(Seen::node)
                .toList();
    }

    @Override
    public void close() {
        store.close();
    }

    private Voter leading() throws IOException {
        Voter voter = lifecycle.leading();
        if (voter == null) {
            throw new IOException("This node is not the catalog's leader");
        }
        return voter;
    }

    /** A cluster that was founded again from an older copy has forked from the nodes that had seen more. */
    private void checkHistory(@Nullable Position position) {
        if (position == null) {
            return;
        }
        boolean ours = recent.await(position.index(), PeerBodies.FOLLOW_WAIT_MS)
                && copy.catalog().recentAudit().stream()
                        .noneMatch(entry -> entry.index() == position.index()
                                && entry.context().timeMs() != position.timeMs());
        if (!ours) {
            throw ErrorCode.STALE_VERSION.exception("""
                    This node's catalog has a change %s that the cluster's does not, so the cluster was restored or \
                    founded again from an older copy. Found it again with this node among the clusterMembers, or give \
                    this node an empty storePathRootDir.\
                    """.formatted(position.index()));
        }
    }

    private Outcome refused(SluiceException refusal) {
        return refusal.code() == ErrorCode.UNAVAILABLE
                ? Outcome.TRY_AGAIN
                : new Outcome(true, copy.catalog().index(), Transition.Refused.of(refusal));
    }

    private static List<Long> incarnations(Voter voter) {
        return voter.voters().stream().map(VoterIncarnation::number).toList();
    }
}
