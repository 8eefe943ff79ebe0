package io.sluice.cluster.member;

import io.sluice.catalog.Catalog;
import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.PeerBodies.Follow;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.member.PeerBodies.Update;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.model.Address;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the leader, and keeps this node's copy of the catalog up to date by long polling, on its own thread. Voters
 * poll too: they get a change one round sooner than from Raft, and the poll is their heartbeat to the leader.
 */
final class LeaderLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLink.class);
    private static final int FOLLOW_TIMEOUT_MS = PeerBodies.FOLLOW_WAIT_MS + 1000;
    private static final int SNAPSHOT_TIMEOUT_MS = 60_000;
    private static final long SEARCH_EVERY_MS = 100;
    private static final int OTHERS_PER_SEARCH = 4;

    /** An election takes less than this. Once the leader has been missing for longer, callers do not wait for one. */
    static final long ELECTION_MS = 2000;

    private final LocalMember self;
    private final Peers peers;
    private final VoterLifecycle lifecycle;
    private final Replicas replicas;
    private final Thread thread = Threads.daemon("sluice-follow", this::run);
    private volatile @Nullable Address leader;
    private volatile @Nullable List<Long> voters;
    private volatile BooleanSupplier hasStarted = () -> false;
    private volatile BooleanSupplier routesRemoting = () -> false;
    private volatile boolean closed;
    private long lostAtMs = MonotonicClock.nowMs();
    private List<Address> hints = List.of();
    private @Nullable Address reported;
    private boolean incompatibilityLogged;

    LeaderLink(LocalMember self, Peers peers, VoterLifecycle lifecycle, Replicas replicas) {
        this.self = self;
        this.peers = peers;
        this.lifecycle = lifecycle;
        this.replicas = replicas;
    }

    void report(BooleanSupplier started, BooleanSupplier remoting) {
        hasStarted = started;
        routesRemoting = remoting;
    }

    void start(Address first) {
        found(first);
        thread.start();
    }

    @Nullable
    Address leader() {
        return leader;
    }

    /** The incarnations that last voted in Raft; null while they are changing or not known. */
    @Nullable
    List<Long> voters() {
        return voters;
    }

    /** Null if there is none in time. */
    synchronized @Nullable Address awaitLeader(long untilMs) {
        Threads.await(
                this,
                () -> leader != null || closed,
                Math.min(untilMs, lostAtMs + ELECTION_MS) - MonotonicClock.nowMs());
        return leader;
    }

    synchronized void doubt(Address node) {
        if (node.equals(leader)) {
            leader = null;
            lostAtMs = MonotonicClock.nowMs();
        }
    }

    /** Asks the voters, the seeds, the leaders that they last named, and a few other nodes. Not thread-safe. */
    Map<Address, Status> search(Predicate<Status> enough) {
        Set<Address> contacts = new LinkedHashSet<>(self.options().seeds());
        self.copy()
                .catalog()
                .voters()
                .forEach(voter -> contacts.add(voter.member().address()));
        contacts.addAll(hints);
        contacts.addAll(someWithoutVotes());
        contacts.add(self.options().address());
        Map<Address, Status> answers = peers.statuses(contacts, enough);
        hints = answers.values().stream()
                .map(Status::leader)
                .filter(Objects::nonNull)
                .toList();
        return answers;
    }

    void fetchSnapshot(Address from) throws IOException {

        self.copy()
                .accept(new Catalog(
                        peers.call(from, PeerCall.SNAPSHOT, null, Catalog.Snapshot.class, SNAPSHOT_TIMEOUT_MS)));
    }

    /** The thread is not interrupted, because it writes the copy, and that would close the file. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            leader = null;
            notifyAll();
        }
        peers.close();
        Threads.join(thread);
    }

    private void run() {
        Address source = leader;
        while (!closed) {
            try {
                source = source != null ? source : findLeader();
                if (source != null) {
                    follow(source);
                }
            } catch (IOException | RuntimeException e) {
                logFailure(source, e);
                voters = null;
                doubt(Objects.requireNonNullElse(source, self.options().address()));
                source = null;
            }
            if (source == null && !closed) {
                reportIfLong();
                Threads.pause(SEARCH_EVERY_MS);
            }
        }
    }

    private void logFailure(@Nullable Address source, Exception failure) {
        if (failure instanceof IncompatibleNodeException && !incompatibilityLogged) {
            incompatibilityLogged = true;
            LOG.error("This node cannot follow the catalog's leader {}. {}", source, failure.getMessage());
        } else {
            LOG.debug("The catalog could not be followed at {}", source, failure);
        }
    }

    private @Nullable Address findLeader() {
        Predicate<Status> ourLeader = status ->
                status.leads() && status.clusterId().equals(self.directory().clusterId());
        Address address = search(ourLeader).values().stream()
                .filter(ourLeader)
                .map(Status::address)
                .findAny()
                .orElse(null);
        if (address != null) {
            found(address);
        }
        return address;
    }

    /**
     * A node that lost its vote in the catalog keeps it in Raft until a leader removes it, so it can still win an
     * election. The search must therefore also ask nodes without a vote, or that leader would never be found.
     */
    private List<Address> someWithoutVotes() {
        List<Address> all = self.copy()
                .catalog()
                .members()
                .filter(node -> !node.votes())
                .map(node -> node.member().address())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all);
        return all.subList(0, Math.min(all.size(), OTHERS_PER_SEARCH));
    }

    private void follow(Address source) throws IOException {
        QuorumStatus.Present own = new QuorumStatus.Present(
                self.id(),
                self.copy().catalog().index(),
                lifecycle.runningIncarnation(),
                replicas.idleLogs(),
                hasStarted.getAsBoolean(),
                routesRemoting.getAsBoolean());

        Update update = peers.call(source, PeerCall.FOLLOW, new Follow(own), Update.class, FOLLOW_TIMEOUT_MS);
        found(source);
        update.changes().forEach(self.copy()::accept);
        if (update.behind()) {
            fetchSnapshot(source);
        }
        voters = update.voters();
    }

    private synchronized void found(Address address) {
        if (closed) {
            return;
        }
        if (!address.equals(reported)) {
            LOG.info("The catalog's leader is {}", address);
        }
        reported = address;
        leader = address;
        notifyAll();
    }

    private synchronized void reportIfLong() {
        if (reported != null && MonotonicClock.nowMs() - lostAtMs > ELECTION_MS) {
            reported = null;
            LOG.warn("This node cannot reach a leader of the catalog. Nothing can be changed,"
                    + " and a broker serves only while all its in-sync replicas run");
        }
    }
}
