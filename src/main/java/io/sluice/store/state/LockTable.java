package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queue locks of orderly consumers. A request is logged and then decided here, by its record's running time, so
 * that a replay decides it the same way. Any thread may read it.
 */
public final class LockTable {
    /** Holders renew every 20 s and trust a lock for 30 s. */
    private static final long LIFE_MS = 60_000;

    private static final HeapLimit LIMIT = HeapLimit.LOCKS;

    private record Lock(String holder, long takenAtMs) {
        boolean hasLapsed(long nowMs) {
            return nowMs - takenAtMs > LIFE_MS;
        }
    }

    private final Map<GroupQueue, Lock> locks = new ConcurrentHashMap<>();

    /** Of all locks together. Only the writer thread uses it. */
    private int weight;

    LockTable() {}

    public boolean isHeldBy(GroupQueue key, String clientId) {
        Lock lock = locks.get(key);
        return lock != null && lock.holder().equals(clientId);
    }

    /** Only the writer thread uses it, as is {@link #fitting}. */
    public boolean hasRoomFor(int count, String clientId) {
        return weight + (long) count * LIMIT.weigh(clientId) <= LIMIT.max();
    }

    /** Those of the queues whose locks there is room for. One that has a lock already needs none. */
    public List<GroupQueue> fitting(List<GroupQueue> queues, String clientId, long nowMs) {
        if (hasRoomFor(queues.size(), clientId)) {
            return queues;
        }
        dropLapsed(nowMs);
        List<GroupQueue> fitting = new ArrayList<>();
        int added = 0;
        for (GroupQueue queue : queues) {
            if (locks.containsKey(queue) || hasRoomFor(++added, clientId)) {
                fitting.add(queue);
            }
        }
        return fitting;
    }

    /** The ceiling is the same on every node, and is what version 0.1.0 left to this method. */
    void acquire(GroupQueue key, String clientId, long nowMs) {
        Lock lock = locks.get(key);
        if (lock == null ? locks.size() < LIMIT.ceiling() : lock.hasLapsed(nowMs) || isHeldBy(key, clientId)) {
            put(key, new Lock(clientId, nowMs));
        }
    }

    void release(GroupQueue key, String clientId) {
        if (isHeldBy(key, clientId)) {
            remove(key);
        }
    }

    /** A lock that has lapsed binds nobody, so it makes no difference when it goes. */
    void makeRoom(int wanted, String clientId, long nowMs) {
        if (!hasRoomFor(wanted, clientId)) {
            dropLapsed(nowMs);
        }
    }

    void drop(Predicate<GroupQueue> gone) {
        locks.keySet().stream().filter(gone).toList().forEach(this::remove);
    }

    void write(ByteBuf out) {
        Tables.write(out, locks, GroupQueue::write, (lock, to) -> {
            Bytes.writeText(to, lock.holder());
            Bytes.writeVarlong(to, lock.takenAtMs());
        });
    }

    void read(ByteBuf in) {
        for (int left = Bytes.readLength(in); left > 0; left--) {
            put(GroupQueue.read(in), new Lock(Bytes.readText(in), Bytes.readVarlong(in)));
        }
    }

    private void dropLapsed(long nowMs) {
        locks.forEach((key, lock) -> {
            if (lock.hasLapsed(nowMs)) {
                remove(key);
            }
        });
    }

    private void put(GroupQueue key, Lock lock) {
        weight += weightOf(lock) - weightOf(locks.put(key, lock));
    }

    private void remove(GroupQueue key) {
        weight -= weightOf(locks.remove(key));
    }

    private static int weightOf(@Nullable Lock lock) {
        return lock == null ? 0 : LIMIT.weigh(lock.holder);
    }
}
