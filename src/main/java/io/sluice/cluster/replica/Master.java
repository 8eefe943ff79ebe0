package io.sluice.cluster.replica;

import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.store.archive.ArchiveManifest;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.index.Segments;
import io.sluice.store.log.LogEnd;
import io.sluice.store.log.Replication;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replication side of a broker's master, for one epoch. The log's writer waits here for the high watermark,
 * replicas fetch here, and a timer thread keeps the in-sync replicas in the catalog up to date. One lock guards it all,
 * and is never held during I/O.
 */
public final class Master implements Replication, CopyCalls.Source, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Master.class);
    private static final long TICK_MS = 50;

    /** The catalog elects a new leader in less than this. */
    private static final long CUT_OFF_AFTER_MS = 3000;

    /**
     * @param mustSync whether the other replicas sync a record before it is committed
     * @param othersCommittedBytes as in {@link Replication}
     */
    public record Options(
            String broker,
            String nodeId,
            InSyncMinimum minInSync,
            boolean mustSync,
            LongSupplier othersCommittedBytes) {}

    private final Options options;
    private final CatalogStore catalog;
    private final int epoch;
    private final ArchiveFeed archive = new ArchiveFeed();
    private final ScheduledThreadPoolExecutor ticker = Threads.timer("sluice-in-sync");
    private @Nullable ScheduledFuture<?> ticking;
    private ReplicaSet set;
    private @Nullable Followers followers;
    private @Nullable MasterFiles files;
    private CompletableFuture<?> proposal = CompletableFuture.completedFuture(null);
    private volatile LongSupplier committedBytes = () -> 0;
    private volatile long unansweredMs;
    private volatile @Nullable String deposed;
    private volatile @Nullable String shortage;

    /** Call {@link #follow} with every later version of the set. */
    public Master(Options options, CatalogStore catalog, ReplicaSet set) {
        this.options = options;
        this.catalog = catalog;
        this.set = set;
        this.epoch = set.epoch();
    }

    public synchronized void follow(ReplicaSet next) {
        if (next.version() <= set.version()) {
            return;
        }
        set = next;
        unansweredMs = 0;
        if (next.epoch() != epoch || !options.nodeId.equals(next.master())) {
            depose("this node is no longer the master of " + options.broker + ".");
        } else if (followers != null) {
            followers.follow(next);
            count(followers);
            notifyAll();
        }
    }

    /** Whether it has lost a replica and cannot get the catalog to drop it. Nothing can be committed until it does. */
    public boolean isCutOff() {
        return unansweredMs >= CUT_OFF_AFTER_MS;
    }

    /** Sets what the other replicas are told to set aside on their disks. */
    public void reportCommitted(LongSupplier bytes) {
        committedBytes = bytes;
    }

    /** A write that still waits for a replica after this long is given up, so that the node can stop. */
    public void giveUpAfter(long timeoutMs) {
        CompletableFuture.delayedExecutor(timeoutMs, TimeUnit.MILLISECONDS).execute(this::close);
    }

    @Override
    public synchronized int begin(LogDirectory directory, Segments segments, LogEnd end) throws IOException {
        checkIsMaster();
        if (end.epoch() >= epoch) {
            throw new IOException("The log has epoch %s, and the catalog gave it %s. Start the node again."
                    .formatted(end.epoch(), epoch));
        }
        files = new MasterFiles(directory, segments, end, epoch, options.mustSync);
        followers = new Followers(options.nodeId, set, end.position());
        count(followers);
        // With a fixed delay, a pause of this process counts as one tick.
        ticking = ticker.scheduleWithFixedDelay(this::tick, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
        notifyAll();
        return epoch;
    }

    @Override
    public synchronized void onWritten(long end) {
        begun().onWritten(end);
        notifyAll();
    }

    @Override
    public synchronized void awaitCopies(long end) throws Deposed {
        while (!begun().commit(end)) {
            checkIsMaster();
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                close();
            }
        }
    }

    @Override
    public void checkIsMaster() throws Deposed {
        String reason = deposed;
        if (reason != null) {
            throw new Deposed(reason);
        }
    }

    @Override
    public @Nullable String shortage() {
        return shortage;
    }

    @Override
    public long othersCommittedBytes() {
        return options.othersCommittedBytes.getAsLong();
    }

    @Override
    public synchronized Map<String, Long> lagBytes() {
        return followers == null ? Map.of() : followers.lagBytes();
    }

    @Override
    public Matched match(Match request) throws IOException {
        long written;
        MasterFiles log;
        synchronized (this) {
            log = admit(request.broker(), request.masterEpoch());
            written = begun().written();
        }
        return log.match(request.epoch(), written);
    }

    @Override
    public Chunk fetch(Fetch request) throws IOException {
        long written;
        MasterFiles log;
        synchronized (this) {
            log = admit(request.broker(), request.masterEpoch());
            if (request.confirms()) {
                onCopied(request.nodeId(), request.run(), request.position());
            }
            Threads.await(this, () -> deposed != null || begun().written() != request.position(), CopyCalls.WAIT_MS);
            written = begun().written();
        }
        return log.read(request.position(), written).committing(committedBytes.getAsLong());
    }

    @Override
    public synchronized void confirm(Confirm request) throws IOException {
        admit(request.broker(), request.masterEpoch());
        onCopied(request.nodeId(), request.run(), request.position());
    }

    @Override
    public void publish(ArchiveManifest manifest) {
        archive.publish(manifest);
    }

    @Override
    public synchronized boolean isArchiveCopied() {
        return archive.requireLatest(begun().awaited());
    }

    @Override
    public CopyCalls.ArchiveNews followArchive(CopyCalls.FollowArchive request) throws IOException {
        synchronized (this) {
            admit(request.broker(), request.masterEpoch());
        }
        return archive.follow(request);
    }

    @Override
    public void close() {
        depose("the broker is stopping.");
    }

    /** A replica that is not in sync counts for nothing until it also has the objects that the log names. */
    private void onCopied(String nodeId, long run, long position) {
        if (position <= begun().written() && (archive.hasRequired(nodeId, run) || isInSync(nodeId, run))) {
            begun().onCopied(nodeId, run, position);
            notifyAll();
        }
    }

    private boolean isInSync(String nodeId, long run) {
        ReplicaSet.Replica replica = set.find(nodeId);
        return replica != null && replica.run() == run && replica.standing() == Standing.IN_SYNC;
    }

    private synchronized void depose(String reason) {
        if (deposed == null) {
            deposed = reason;
        }
        if (ticking != null) {
            ticking.cancel(false);
        }
        ticker.shutdown();
        notifyAll();
    }

    /** A replica may come while the log is still being recovered. */
    private MasterFiles admit(String broker, int masterEpoch) throws IOException {
        Threads.await(this, () -> files != null || deposed != null, CopyCalls.WAIT_MS);
        checkIsMaster();
        if (files == null || masterEpoch != epoch || !broker.equals(options.broker)) {
            throw new IOException("This node is not serving epoch " + masterEpoch + " of " + broker);
        }
        return files;
    }

    private synchronized void tick() {
        begun().tick(TICK_MS);
        notifyAll();
        unansweredMs = begun().isHeldUp() ? unansweredMs + TICK_MS : 0;
        Map<String, Standing> changes = proposal.isDone() ? begun().propose() : null;
        if (changes != null) {
            RequestContext cause = RequestContext.now("master of " + options.broker, "");
            proposal = catalog.submit(new ChangeInSync(options.broker, begun().basis(), changes, cause))
                    .whenComplete((after, failure) -> LOG.debug("Proposed {}", changes, failure));
        }
    }

    private void count(Followers all) {
        int needed = options.minInSync.of(set.established());
        shortage = all.members() >= needed
                ? null
                : "%s has %s in sync, and minInSyncReplicas is %s. Sends resume when a replica has caught up."
                        .formatted(
                                options.broker,
                                all.members() == 1 ? "only its master" : all.members() + " replicas",
                                needed);
    }

    private Followers begun() {
        return Objects.requireNonNull(followers);
    }
}
