package io.sluice.cluster.share;

import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.OpenQueues;
import io.sluice.cluster.ReplicaEndpoint;
import io.sluice.cluster.Serving;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes this node's entries to Hazelcast's maps, and reads the other nodes', on a thread that nothing waits for. That
 * thread also starts the Hazelcast member, and replaces one that has stopped or stalled.
 */
final class RouteMaps implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RouteMaps.class);
    private static final long CHECK_EVERY_MS = 1000;
    private static final long PROBE_EVERY_MS = 5000;

    /** {@code limit} is how long a member may give no answer. Hazelcast drops a silent one well within it. */
    record Options(ClusterOptions cluster, UUID clusterId, Duration limit) {}

    private record Maps(
            SharedMap<OpenQueues> queues, SharedMap<LiveBroker> brokers, SharedMap<ReplicaEndpoint> endpoints) {}

    final OwnEntries<OpenQueues> ownQueues = new OwnEntries<>();
    final OwnEntries<LiveBroker> ownBrokers = new OwnEntries<>();
    final OwnEntries<ReplicaEndpoint> ownEndpoints = new OwnEntries<>();

    private final Options options;
    private final Serving serving;
    private final LivenessTable leases;
    private final Semaphore work = new Semaphore(0);
    private final AtomicBoolean mustRead = new AtomicBoolean();
    private final Thread thread = Threads.daemon("sluice-routes", this::run);
    private volatile @Nullable Grid grid;
    private volatile boolean hasRead;
    private volatile boolean closed;

    RouteMaps(Options options, Serving serving, LivenessTable leases) {
        this.options = options;
        this.serving = serving;
        this.leases = leases;
    }

    void start() {
        thread.start();
    }

    /** Whether it has joined the other members, written its entries and read theirs, at least once. */
    boolean hasRead() {
        return hasRead;
    }

    /** Call it after a change to this node's entries. */
    void write() {
        work.release();
    }

    void read() {
        mustRead.set(true);
        work.release();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            if (grid != null) {
                thread.interrupt();
            }
        }
        Threads.join(thread);
    }

    private void run() {
        String reported = "";
        for (Grid member = begin(); member != null; member = begin()) {
            try {
                member.join(options.clusterId(), serving.catalog());
                reported = "";
                share(member);
            } catch (RuntimeException | InterruptedException e) {
                if (!closed && !reported.equals(e.getMessage())) {
                    reported = String.valueOf(e.getMessage());
                    LOG.warn("Hazelcast is being restarted here: {}. Meanwhile routes come by direct calls.", reported);
                }
            } finally {
                end(member);
            }
            Threads.poll(() -> closed, CHECK_EVERY_MS);
        }
    }

    private synchronized @Nullable Grid begin() {
        grid = closed ? null : new Grid(options.cluster(), options.limit());
        return grid;
    }

    /** The member's own close must not be interrupted. */
    private void end(Grid member) {
        synchronized (this) {
            grid = null;
            Thread.interrupted();
        }
        member.close();
    }

    private void share(Grid member) throws InterruptedException {
        Maps maps = listen(member);
        long answeredAtMs = MonotonicClock.nowMs();
        long probeAtMs = answeredAtMs;
        while (!closed) {
            try {
                member.checkRunning();
                // A broker's own entry goes last, so that it enters the routes whole.
                ownEndpoints.writeTo(maps.endpoints());
                ownQueues.writeTo(maps.queues());
                ownBrokers.writeTo(maps.brokers());
                if (mustRead.getAndSet(false)) {
                    readAll(maps);
                }
                if (MonotonicClock.nowMs() >= probeAtMs) {
                    maps.brokers().probe();
                    answeredAtMs = MonotonicClock.nowMs();
                    probeAtMs = answeredAtMs + PROBE_EVERY_MS;
                }
                if (work.tryAcquire(CHECK_EVERY_MS, TimeUnit.MILLISECONDS)) {
                    work.drainPermits();
                }
            } catch (IllegalStateException e) {
                LOG.debug("The shared maps could not be reached", e);
                if (MonotonicClock.nowMs() - answeredAtMs > options.limit().toMillis() + PROBE_EVERY_MS) {
                    throw new Grid.Stalled("its calls keep failing, the last with " + e.getMessage());
                }
                resync();
                Thread.sleep(LivenessTable.TICK_MS);
            }
        }
    }

    private Maps listen(Grid member) {
        Maps maps = new Maps(
                new SharedMap<>(member, "sluice.queues", OpenQueues.class),
                new SharedMap<>(member, "sluice.brokers", LiveBroker.class),
                new SharedMap<>(member, "sluice.replicas", ReplicaEndpoint.class));
        maps.brokers().listen(leases::onPublished, gone -> {});
        maps.endpoints().listen(serving::put, gone -> {});
        maps.queues().listen(this::fold, gone -> {
            if (!leases.isOwn(gone.broker(), gone.epoch()) && gone.isObsoleteIn(serving.catalog())) {
                serving.removeQueues(gone.broker(), gone.topic());
            }
        });
        member.onMembershipChange(this::resync);
        resync();
        return maps;
    }

    private void resync() {
        ownQueues.rewriteAll();
        ownBrokers.rewriteAll();
        ownEndpoints.rewriteAll();
        read();
    }

    /**
     * That an entry is missing proves nothing: the member that held it may have died. The catalog and leases decide.
     */
    private void readAll(Maps maps) {
        maps.queues().readAll().forEach((key, open) -> {
            if (open.isObsoleteIn(serving.catalog())) {
                maps.queues().remove(key, open);
            } else {
                fold(open);
            }
        });
        maps.endpoints().readAll().forEach((key, endpoint) -> {
            if (endpoint.isObsoleteIn(serving.catalog())) {
                maps.endpoints().remove(key, endpoint);
            } else {
                serving.put(endpoint);
            }
        });
        maps.brokers().readAll().values().forEach(leases::onPublished);
        hasRead = true;
    }

    private void fold(OpenQueues open) {
        if (!leases.isOwn(open.broker(), open.epoch())) {
            serving.put(open);
        }
    }
}
