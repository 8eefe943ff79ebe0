package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The queue locks of orderly consumers. A request is logged and then decided here, by its record's running time, so that a
 * replay decides it the same way. Any thread may read it.
 */
public final class LockTable {
    /** Holders renew every 20 s and trust a lock for 30 s. */
    private static final long LIFE_MS = 60_000;

    private static final int MAX_ENTRIES = 100_000;

    private record Lock(String holder, long takenAtMs) {
        boolean hasLapsed(long nowMs) {
            return nowMs - takenAtMs > LIFE_MS;
        }
    }

    private final Map<GroupQueue, Lock> locks = new ConcurrentHashMap<>();

    LockTable() {}

    public boolean isHeldBy(GroupQueue key, String clientId) {
        Lock lock = locks.get(key);
        return lock != null && lock.holder().equals(clientId);
    }

    void acquire(GroupQueue key, String clientId, long nowMs) {
        Lock lock = locks.get(key);
        if (lock == null ? locks.size() < MAX_ENTRIES : lock.hasLapsed(nowMs) || isHeldBy(key, clientId)) {
            locks.put(key, new Lock(clientId, nowMs));
        }
    }

    void release(GroupQueue key, String clientId) {
        if (isHeldBy(key, clientId)) {
            locks.remove(key);
        }
    }

    void makeRoom(int wanted, long nowMs) {
        if (locks.size() + wanted > MAX_ENTRIES) {
            locks.values().removeIf(lock -> lock.hasLapsed(nowMs));
        }
    }

    void drop(Predicate<GroupQueue> gone) {
        locks.keySet().removeIf(gone);
    }

    void write(ByteBuf out) {
        Tables.write(out, locks, GroupQueue::write, (lock, to) -> {
            Bytes.writeText(to, lock.holder());
            Bytes.writeVarlong(to, lock.takenAtMs());
        });
    }

    void read(ByteBuf in) {
        locks.putAll(
                Tables.read(in, GroupQueue::read, from -> new Lock(Bytes.readText(from), Bytes.readVarlong(from))));
    }
}
