package io.sluice.cluster.share;

import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.map.IMap;
import io.sluice.catalog.Catalog;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterSecret;
import io.sluice.config.Units;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of this node's Hazelcast member, which holds the shared maps. Its calls block, but each only up to a limit.
 * A member that has {@link Stalled} is closed and replaced. For one thread, which may be interrupted.
 */
final class Grid implements Closeable {
    private static final long LEAVE_WITHIN_MS = 3000;

    /** The member has stopped by itself, or has not answered for too long. */
    static final class Stalled extends RuntimeException {
        Stalled(String reason) {
            super(reason);
        }
    }

    private final ClusterOptions options;
    private final Duration limit;
    private final ExecutorService caller = Threads.timer("sluice-grid");
    private volatile @Nullable HazelcastInstance hazelcast;
    private volatile boolean closed;

    Grid(ClusterOptions options, Duration limit) {
        this.options = options;
        this.limit = limit;
    }

    /** Only nodes of one catalog meet: the grid is named after the cluster's id. */
    void join(UUID clusterId, Catalog catalog) {
        Set<Address> members = new LinkedHashSet<>(options.seeds());
        catalog.members().forEach(node -> members.add(node.member().address()));
        within(() -> {
            HazelcastInstance joined = Hazelcast.newHazelcastInstance(GridConfig.of(options, clusterId, members));
            hazelcast = joined;
            if (closed) {
                joined.getLifecycleService().terminate();
            }
            return joined;
        });
    }

    @Nullable
    ClusterSecret secret() {
        return options.secret();
    }

    <T> T onMap(String name, Function<IMap<String, byte[]>, T> call) {
        checkRunning();
        return within(() -> call.apply(member().getMap(name)));
    }

    void checkRunning() {
        if (!member().getLifecycleService().isRunning()) {
            throw new Stalled("it has stopped by itself");
        }
    }

    /** The listener runs on one of Hazelcast's threads, after anything that may have lost entries or events. */
    void onMembershipChange(Runnable listener) {
        member().getCluster().addMembershipListener(new MembershipAdapter() {
            @Override
            public void memberAdded(MembershipEvent event) {
                listener.run();
            }

            @Override
            public void memberRemoved(MembershipEvent event) {
                listener.run();
            }
        });
        member().getLifecycleService().addLifecycleListener(event -> {
            if (event.getState() == LifecycleEvent.LifecycleState.MERGED) {
                listener.run();
            }
        });
    }

    /** Handing the maps over spares the others a stall, but nothing in them is worth a long wait. */
    @Override
    public void close() {
        closed = true;
        caller.shutdownNow();
        HazelcastInstance running = hazelcast;
        if (running == null) {
            Threads.poll(caller::isTerminated, LEAVE_WITHIN_MS); // a join that is interrupted frees its port
        } else if (!Threads.runWithin("sluice-grid-leave", running::shutdown, LEAVE_WITHIN_MS)) {
            Threads.runWithin("sluice-grid-leave", running.getLifecycleService()::terminate, LEAVE_WITHIN_MS);
        }
    }

    private HazelcastInstance member() {
        return Objects.requireNonNull(hazelcast);
    }

    private <T> T within(Callable<T> call) {
        try {
            return caller.submit(call).get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new Stalled("a call has taken over " + Units.formatDuration(limit));
        } catch (InterruptedException e) {
            throw new Stalled("the node is stopping");
        } catch (ExecutionException e) {
            throw new IllegalStateException(String.valueOf(e.getCause()), e);
        }
    }
}
