package io.sluice.cluster.member;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.CommandQueue;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.PeerBodies.Outcome;
import io.sluice.cluster.member.PeerBodies.Submit;
import io.sluice.cluster.peer.NotSentException;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A clustered node's catalog store. It reads the node's own copy, and sends commands to the leader. */
final class ClusterCatalogStore implements CatalogStore, AutoCloseable {
    private static final int MAX_IN_FLIGHT = 4;

    /** RocketMQ's clients give up after 3 s, and should have heard the reason by then. */
    private static final int TIMEOUT_MS = 2500;

    private final LocalMember self;
    private final Peers peers;
    private final LeaderLink link;
    private final RecentChanges recent;
    private final CommandQueue senders = new CommandQueue("sluice-submit", MAX_IN_FLIGHT);

    ClusterCatalogStore(LocalMember self, Peers peers, LeaderLink link, RecentChanges recent) {
        this.self = self;
        this.peers = peers;
        this.link = link;
        this.recent = recent;
    }

    @Override
    public Catalog current() {
        return self.copy().catalog();
    }

    @Override
    public <F extends Follower> F follow(Function<Catalog, F> begin) {
        return self.copy().follow(begin);
    }

    @Override
    public void unfollow(Follower follower) {
        self.copy().unfollow(follower);
    }

    @Override
    public CompletableFuture<Catalog> submit(Command command) {
        return senders.run(() -> run(command));
    }

    CompletableFuture<QuorumStatus> quorumStatus() {

        return senders.run(() -> {
            long untilMs = MonotonicClock.nowMs() + TIMEOUT_MS;
            while (true) {
                Address leader = awaitLeader(untilMs, "");
                try {
                    return peers.call(leader, PeerCall.QUORUM_STATUS, null, QuorumStatus.class, TIMEOUT_MS);
                } catch (IOException e) {
                    link.doubt(leader);
                }
            }
        });
    }

    @Override
    public void close() {
        senders.finish();
    }

    private Catalog run(Command command) {
        Outcome outcome = evaluate(Submit.of(command, null));
        // A refusal waits too, so that what the caller looks at next agrees with it.
        boolean seen = recent.await(outcome.index(), TIMEOUT_MS);
        Transition.Refused refusal = outcome.refusal();
        if (refusal != null) {
            throw refusal.toException();
        }
        if (!seen) {
            throw ErrorCode.TIMED_OUT.exception("The change was made, but has not reached this node yet.");
        }
        return self.copy().settled();
    }

    private Outcome evaluate(Submit request) {
        long untilMs = MonotonicClock.nowMs() + TIMEOUT_MS;
        while (true) {
            Address leader = awaitLeader(
                    untilMs, " Nothing was changed. A broker serves only while all its in-sync replicas run.");
            Outcome outcome = send(leader, request);
            if (outcome.evaluated()) {
                return outcome;
            }
            link.doubt(leader);
        }
    }

    private Outcome send(Address leader, Submit request) {
        try {
            return peers.call(leader, PeerCall.SUBMIT, request, Outcome.class, TIMEOUT_MS);
        } catch (NotSentException e) {
            return Outcome.TRY_AGAIN;
        } catch (IncompatibleNodeException e) {
            throw ErrorCode.UNSUPPORTED.exception("Nothing was changed. " + e.getMessage(), e);
        } catch (IOException e) {
            link.doubt(leader);
            throw ErrorCode.NO_QUORUM.exception(
                    "The catalog's leader was lost, so the change may or may not have been made: " + e.getMessage(), e);
        }
    }

    private Address awaitLeader(long untilMs, String consequence) {
        Address leader = MonotonicClock.nowMs() < untilMs ? link.awaitLeader(untilMs) : null;
        if (leader == null) {
            List<Address> voters =
                    current().voters().map(voter -> voter.member().address()).toList();
            throw ErrorCode.NO_QUORUM.exception(
                    "The catalog has no quorum: this node finds no leader among the voters %s.%s"
                            .formatted(voters, consequence));
        }
        return leader;
    }
}
