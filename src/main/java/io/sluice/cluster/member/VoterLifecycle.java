package io.sluice.cluster.member;

import io.sluice.catalog.Membership;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.cluster.raft.IncarnationFiles;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.cluster.raft.Voter;
import io.sluice.cluster.raft.VoterIncarnation;
import io.sluice.store.disk.Disk;
import io.sluice.store.format.Stamp;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts and stops this node's voter. The directory {@code raft} has a stamp once the node has joined a cluster. The
 * stamp holds the last incarnation that the node set up, whose files are in {@code seat-NUMBER}. An incarnation
 * is set up only once: if its files are lost, the node needs a new one.
 *
 * <p>One thread at a time changes it. Any thread may ask for the voter.
 */
final class VoterLifecycle implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(VoterLifecycle.class);
    private static final String DIRECTORY_PREFIX = "seat-";
    private static final long FOUND_WITHIN_MS = 30_000;
    private static final long RESUME_EVERY_MS = 3000;

    private final LocalMember self;
    private final PeerClient client;
    private final RaftLimits limits;
    private final Disk disk;
    private final Path directory;
    private volatile @Nullable Voter voter;
    private volatile boolean clustered;
    private long stampedIncarnation;
    private long resumedAtMs;

    VoterLifecycle(LocalMember self, PeerClient client, RaftLimits limits) throws IOException {
        this.self = self;
        this.client = client;
        this.limits = limits;
        this.disk = self.directory().disk();
        this.directory = self.directory().raftPath();
        byte[] stamp = Stamp.read(disk, directory, self.damage());
        this.clustered = stamp != null;
        this.stampedIncarnation =
                stamp == null ? Membership.NO_VOTE : ByteBuffer.wrap(stamp).getLong();
    }

    boolean isClustered() {
        return clustered;
    }

    @Nullable
    Voter voter() {
        return voter;
    }

    @Nullable
    Voter leading() {
        Voter now = voter;
        return now != null && now.leads() ? now : null;
    }

    long runningIncarnation() {
        Voter now = voter;
        return now != null && now.isAlive() ? now.incarnation().number() : Membership.NO_VOTE;
    }

    /** Whether the catalog gives this node an incarnation that it can no longer run. */
    boolean hasLostItsIncarnation() {
        return self.wantedIncarnation() != Membership.NO_VOTE
                && self.wantedIncarnation() <= stampedIncarnation
                && voter == null;
    }

    /** Starts the voter that was there before, if its files are whole and the others still know it by this address. */
    void resume() throws IOException {
        resumedAtMs = MonotonicClock.nowMs();
        Membership membership = self.membership();
        boolean moved = membership == null
                || !membership.address().equals(self.options().address());
        if (stampedIncarnation != Membership.NO_VOTE
                && !moved
                && files(stampedIncarnation).recover(self.damage())) {
            try {
                voter = start(stampedIncarnation, Voter.Start.RESUME);
            } catch (IOException e) {
                LOG.error("{}", e.getMessage());
            }
        }
    }

    /** Founds a new Raft group, with this node's incarnation as its only voter. */
    void found() throws IOException {
        setUp(Voter.Start.FOUND);
    }

    /**
     * Sets up the incarnation that the catalog gives this node, or deletes one that no longer votes.
     *
     * @param counted the incarnations that vote in Raft, if that is known. A voter that is on its way out must keep
     *     running until then, because the change that removes it may need its vote.
     */
    void followCatalog(@Nullable List<Long> counted) throws IOException {
        long wanted = self.wantedIncarnation();
        if (wanted > stampedIncarnation || (!clustered && wanted != Membership.NO_VOTE)) {
            setUp(Voter.Start.JOIN);
        } else if (!clustered) {
            stamp(Membership.NO_VOTE);
        } else if (wanted == Membership.NO_VOTE && counted != null && !counted.contains(stampedIncarnation)) {
            if (voter != null) {
                close();
                deleteIncarnations();
            }
        } else if (wanted == stampedIncarnation
                && wanted != runningIncarnation()
                && MonotonicClock.nowMs() - resumedAtMs > RESUME_EVERY_MS) {
            close();
            resume();
        }
    }

    @Override
    public void close() throws IOException {
        Voter running = voter;
        if (running != null) {
            try {
                running.close();
            } finally {
                voter = null;
            }
        }
    }

    /**
     * The new voter answers no call until the stamp is written, so after a crash before that it can be set up again.
     */
    private void setUp(Voter.Start how) throws IOException {
        close();
        deleteIncarnations();
        Voter started = start(self.wantedIncarnation(), how);
        try {
            if (how == Voter.Start.FOUND
                    && !Threads.poll(() -> started.leads() && started.areVotersSettled(), FOUND_WITHIN_MS)) {
                throw new IOException("The catalog's log in " + directory + " could not be started.");
            }
            stamp(started.incarnation().number());
        } catch (IOException e) {
            started.close();
            throw e;
        }
        voter = started;
    }

    private Voter start(long incarnation, Voter.Start how) throws IOException {
        return Voter.start(
                new VoterIncarnation(incarnation, self.options().address()),
                how,
                files(incarnation),
                limits,
                self.copy(),
                client);
    }

    private void stamp(long incarnation) throws IOException {
        disk.createDirectory(directory);
        Stamp.write(
                disk,
                directory,
                ByteBuffer.allocate(Long.BYTES).putLong(incarnation).array());
        stampedIncarnation = incarnation;
        clustered = true;
    }

    private void deleteIncarnations() throws IOException {
        for (String name : disk.list(directory)) {
            if (name.startsWith(DIRECTORY_PREFIX)) {
                IncarnationFiles.delete(directory.resolve(name));
            }
        }
    }

    private IncarnationFiles files(long incarnation) {
        return new IncarnationFiles(
                disk,
                directory.resolve(DIRECTORY_PREFIX + incarnation),
                self.directory().clusterId());
    }
}
