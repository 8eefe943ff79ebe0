package io.sluice.cluster.member;

import io.sluice.catalog.Change;
import io.sluice.catalog.Membership;
import io.sluice.catalog.ReplicationFactor;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.JoinCluster;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.Transition;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.member.PeerBodies.Outcome;
import io.sluice.cluster.member.PeerBodies.Position;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.member.PeerBodies.Submit;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a starting node to its cluster, or founds the cluster. It blocks until the node has caught up. */
final class Joining {
    private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
    private static final long TRY_EVERY_MS = 100;
    private static final long REPORT_EVERY_MS = 5000;
    private static final int JOIN_TIMEOUT_MS = 10_000;

    private final LocalMember self;
    private final Peers peers;
    private final VoterLifecycle lifecycle;
    private final LeaderLink link;
    private final Supplier<Status> status;
    private final @Nullable RegisterBroker broker;
    private final @Nullable Integer factor;
    private final Position position;

    Joining(
            LocalMember self,
            Peers peers,
            VoterLifecycle lifecycle,
            LeaderLink link,
            Supplier<Status> status,
            @Nullable RegisterBroker broker,
            @Nullable Integer factor) {
        this.factor = factor;
        this.self = self;
        this.peers = peers;
        this.lifecycle = lifecycle;
        this.link = link;
        this.status = status;
        this.broker = broker;
        this.position = Position.of(self.copy().catalog());
    }

    /** Returns the leader's address. It waits for as long as it takes, unless it is {@code cancelled}. */
    Address run(Consumer<String> waiting, BooleanSupplier cancelled) throws IOException {
        checkHasNoTwin();
        lifecycle.resume();
        long reportAtMs = MonotonicClock.nowMs() + LeaderLink.ELECTION_MS;
        while (!cancelled.getAsBoolean()) {
            SeedSurvey survey = new SeedSurvey(status.get(), self.copy().catalog(), link.search(answer -> false));
            String refusal = survey.refusal();
            if (refusal != null) {
                throw new IOException(refusal);
            }
            Status leader = survey.leader();
            if (leader != null && join(leader)) {
                return leader.address();
            }
            if (leader == null && (survey.mayFound() || wasTheOnlyVoter())) {
                found(ReplicationFactor.foundedWith(survey.brokers(), factor));
                return self.options().address();
            }
            waiting.accept(survey.awaited());
            if (MonotonicClock.nowMs() >= reportAtMs) {
                reportAtMs = MonotonicClock.nowMs() + REPORT_EVERY_MS;
                LOG.warn("Waiting for {}", survey.awaited());
            }
            Threads.pause(TRY_EVERY_MS);
        }
        throw new InterruptedIOException("The node was stopped before it had joined its cluster.");
    }

    private void checkHasNoTwin() throws IOException {
        Membership last = self.membership();
        Status there = last == null ? null : peers.status(last.address());
        if (there != null
                && there.nodeId().equals(self.id())
                && !there.process().equals(status.get().process())) {
            throw new IOException("""
                    This data directory is a copy of that of the node at %s, which is running. \
                    Give this node an empty storePathRootDir and a brokerName of its own.\
                    """.formatted(there.address()));
        }
    }

    /** A lone voter's copy of the catalog has every change that was ever visible, so it can found Raft again. */
    private boolean wasTheOnlyVoter() {
        return lifecycle.hasLostItsIncarnation()
                && self.copy().catalog().voters().count() == 1;
    }

    private void found(ReplicationFactor replication) throws IOException {
        Transition transition = command(JoinCluster.Incarnation.ONLY, replication)
                .applyTo(self.copy().catalog());
        if (transition instanceof Transition.Refused refused) {
            throw new IOException(refused.reason());
        }
        Change change = ((Transition.Applied) transition).change();
        self.copy().commit(change);
        lifecycle.found();
        LOG.info("{}", change.audit().summary());
    }

    /** Returns false if it should be tried again. */
    private boolean join(Status leader) throws IOException {
        if (!leader.clusterId().equals(self.directory().clusterId())) {
            self.directory().joinCluster(leader.clusterId());
        }
        boolean needsIncarnation = lifecycle.isClustered()
                ? lifecycle.hasLostItsIncarnation()
                : self.options().isSeed();
        Submit request = Submit.of(
                command(needsIncarnation ? JoinCluster.Incarnation.NEW : JoinCluster.Incarnation.KEEP, null), position);
        Transition.Refused refusal;
        try {
            Outcome outcome = peers.call(leader.address(), PeerCall.SUBMIT, request, Outcome.class, JOIN_TIMEOUT_MS);
            refusal = outcome.refusal();
            if (outcome.evaluated() && refusal == null) {
                link.fetchSnapshot(leader.address());
                return self.copy().catalog().index() >= outcome.index();
            }
        } catch (IncompatibleNodeException e) {
            throw e;
        } catch (IOException e) {
            LOG.warn("This node could not join at {}, and will try again: {}", leader.address(), e.getMessage());
            return false;
        }
        if (refusal != null && !refusal.code().isTemporary()) {
            throw new IOException(refusal.reason());
        }
        return false;
    }

    private JoinCluster command(JoinCluster.Incarnation incarnation, @Nullable ReplicationFactor replication) {
        ClusterOptions options = self.options();
        RequestContext cause = RequestContext.now("node " + options.address(), "");
        return new JoinCluster(
                self.id(),
                options.address(),
                options.roles(),
                options.zone(),
                HeapLimit.heapBytes(),
                incarnation,
                broker,
                replication,
                cause);
    }
}
