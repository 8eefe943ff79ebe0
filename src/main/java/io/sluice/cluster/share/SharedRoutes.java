package io.sluice.cluster.share;

import io.sluice.cluster.DirectBrokerCalls;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.OpenQueues;
import io.sluice.cluster.Published;
import io.sluice.cluster.RouteChanges;
import io.sluice.cluster.Serving;
import io.sluice.cluster.Standby;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes this node's broker to the cluster, and merges the other brokers into this node's {@link Serving}. Its own
 * broker goes there directly, so only the thread that writes and reads the maps waits for Hazelcast.
 */
public final class SharedRoutes implements RouteChanges, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedRoutes.class);
    private static final long CHECK_EVERY_MS = 1000;
    private static final long RELEASE_LEASE_WITHIN_MS = 1000;

    private final Grid grid;
    private final Serving serving;
    private final LivenessTable leases;
    private final DirectChecks checks;
    private final LeaseVerticle bus;
    private final SharedMap<LiveBroker> brokers;
    private final SharedMap<OpenQueues> queues;
    private final SharedMap<Standby> standbys;
    private final OwnEntries<Standby> ownStandby;
    private final OwnEntries<LiveBroker> ownBrokers;
    private final OwnEntries<OpenQueues> ownQueues;
    private final RouteGaps gaps;
    private final SilentBrokers silence;
    private final Semaphore work = new Semaphore(0);
    private final AtomicBoolean mustRead = new AtomicBoolean(true);
    private final AtomicLong checksSinceMembershipChange = new AtomicLong();
    private final Thread thread = Threads.daemon("sluice-routes", this::run);
    private final Thread gapChecker = Threads.daemon("sluice-gaps", this::checkGaps);
    private volatile boolean closed;

    public SharedRoutes(Grid grid, DirectBrokerCalls direct, Serving serving, Supplier<LeaseTimes> times) {
        this.grid = grid;
        this.serving = serving;
        this.leases = new LivenessTable(serving);
        this.checks = new DirectChecks(serving, leases, direct);
        this.bus = new LeaseVerticle(leases, checks, times);
        this.brokers = new SharedMap<>(grid, "sluice.brokers", LiveBroker.class);
        this.queues = new SharedMap<>(grid, "sluice.queues", OpenQueues.class);
        this.standbys = new SharedMap<>(grid, "sluice.standbys", Standby.class);
        this.ownStandby = new OwnEntries<>(standbys);
        this.ownBrokers = new OwnEntries<>(brokers);
        this.ownQueues = new OwnEntries<>(queues);
        this.gaps = new RouteGaps(serving, leases);
        this.silence = new SilentBrokers(serving, leases);
        direct.answerWith(bus::left, this::published);
    }

    /** To be deployed before {@link #start}. */
    public Deployable verticle() {
        return bus;
    }

    public void start() {
        serving.listen(gaps);
        brokers.listen(leases::onPublished, gone -> {});
        standbys.listen(serving::put, gone -> {});
        queues.listen(this::fold, gone -> {
            if (!leases.isOwn(gone.broker(), gone.epoch()) && gone.isObsoleteIn(serving.catalog())) {
                serving.removeQueues(gone.broker(), gone.topic());
            }
        });
        grid.onMembershipChange(() -> {
            checksSinceMembershipChange.set(0);
            mustRead.set(true);
            republish();
        });
        thread.start();
        gapChecker.start();
    }

    /** Whether these brokers are in this node's routes, and every broker that is has all its queues there. */
    public boolean isCompleteWith(Collection<String> expected) {
        return expected.stream().allMatch(broker -> serving.findBroker(broker) != null)
                && gaps.incomplete().isEmpty();
    }

    /** Call it before this node publishes a broker. It holds until {@link #removeBroker}. */
    public void own(String broker, long epoch) {
        leases.own(broker, epoch);
    }

    @Override
    public void put(LiveBroker broker) {
        serving.put(broker);
        ownBrokers.put(broker.name(), broker);
        work.release();
        bus.beginRenewing(broker);
    }

    @Override
    public void put(OpenQueues open) {
        serving.put(open);
        ownQueues.put(key(open.broker(), open.topic()), open);
        work.release();
    }

    /** It is never taken back: it counts only while that master serves. */
    public void put(Standby standby) {
        serving.put(standby);
        ownStandby.put(standby.nodeId(), standby);
        work.release();
    }

    /** Blocks until the release of its lease has been sent to the other nodes. */
    @Override
    public void removeBroker(String broker) {
        serving.removeBroker(broker);
        ownBrokers.remove(broker);
        ownQueues.abandon();
        work.release();
        Future<Void> sent = bus.giveUp();
        leases.disown();
        Threads.poll(sent::isComplete, RELEASE_LEASE_WITHIN_MS);
    }

    @Override
    public void removeQueues(String broker, String topic) {
        serving.removeQueues(broker, topic);
        ownQueues.remove(key(broker, topic));
        work.release();
    }

    /** A call that is stalled ends when the grid closes. */
    @Override
    public void close() {
        closed = true;
        gapChecker.interrupt();
        checks.close();
        work.release();
    }

    private @Nullable Published published() {
        List<LiveBroker> own = ownBrokers.values();
        return own.isEmpty() ? null : new Published(own.get(0), ownQueues.values());
    }

    private void republish() {
        ownQueues.rewriteAll();
        ownBrokers.rewriteAll();
        ownStandby.rewriteAll();
        work.release();
    }

    private void run() {
        long checkAtMs = MonotonicClock.nowMs() + CHECK_EVERY_MS;
        while (!closed) {
            try {
                // The broker's own entry goes last, so that it enters the routes whole.
                ownQueues.write();
                ownBrokers.write();
                ownStandby.write();
                if (mustRead.getAndSet(false)) {
                    readAll();
                }
                if (MonotonicClock.nowMs() >= checkAtMs) {
                    checkAtMs = MonotonicClock.nowMs() + CHECK_EVERY_MS;
                    keepBusReachable();
                }
                if (work.tryAcquire(checkAtMs - MonotonicClock.nowMs(), TimeUnit.MILLISECONDS)) {
                    work.drainPermits();
                }
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException e) {
                LOG.debug("The shared maps could not be reached", e);
                mustRead.set(true);
                republish();
                Threads.pause(LivenessTable.TICK_MS);
            }
        }
    }

    /**
     * That an entry is missing proves nothing: the member that held it may have died. The catalog and leases decide.
     */
    private void readAll() {
        queues.readAll().forEach((key, open) -> {
            if (open.isObsoleteIn(serving.catalog())) {
                queues.remove(key, open);
            } else {
                fold(open);
            }
        });
        brokers.readAll().values().forEach(leases::onPublished);
        standbys.readAll().values().forEach(serving::put);
    }

    /**
     * Hazelcast loses events and entries when members fail, and does not always say so. This never calls it, so routes
     * become whole even while it is split, or the thread that writes to it is stalled.
     */
    private void checkGaps() {
        while (!closed) {
            Threads.pause(CHECK_EVERY_MS);
            if (gaps.isWorthChecking()) {
                serving.dropObsolete();
                Set<String> lasting = gaps.lasting();
                lasting.forEach(checks::askForEntries);
                if (!lasting.isEmpty()) {
                    mustRead.set(true); // for the standbys, which no gap shows
                    work.release();
                }
            }
        }
    }

    /** A node cannot know that it is unreachable, so it announces itself after a change, at doubling intervals. */
    private void keepBusReachable() {
        boolean calling = silence.isTimeToCall();
        if (Long.bitCount(checksSinceMembershipChange.incrementAndGet()) == 1 || calling) {
            grid.announceBus();
        }
        if (calling) {
            bus.subscribeAgain();
        }
    }

    private void fold(OpenQueues open) {
        if (!leases.isOwn(open.broker(), open.epoch())) {
            serving.put(open);
        }
    }

    private static String key(String broker, String topic) {
        return broker + "/" + topic; // neither name can have a slash
    }
}
