package io.sluice.broker.pull;

import io.sluice.store.format.QueueKey;
import io.sluice.thread.MonotonicClock;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Recognises a consumer that applies RocketMQ's default start by itself. Heartbeats do not tell for every client, but
 * what it does always tells: it asks for its group's offset, then for the end of the queue, and then pulls from just
 * there. All connections share this, since a side channel asks on one and pulls on another. Thread-safe.
 */
public final class EndQueries {
    private static final long KEEP_MS = 30_000;
    private static final int MAX_ENTRIES = 20_000;
    private static final int MAX_GROUPS = 100;

    /** What a pull from the end follows. */
    enum Prelude {
        NOTHING,
        /** As from a consumer that broadcasts, and so keeps its offsets itself. */
        END,
        OFFSET_THEN_END
    }

    /** The port is 0 for a side channel. */
    private record Key(InetSocketAddress client, QueueKey queue) {}

    /** @param ends by group, the end that it was told after it asked; -1 until then. The empty name is any group. */
    private record Asked(Map<String, Long> ends, long atMs) {}

    private final Map<Key, Asked> asked = new ConcurrentHashMap<>();
    private volatile long sweptAtMs = MonotonicClock.nowMs();

    /** How a client's requests are told from others. */
    static InetSocketAddress clientOf(InetSocketAddress address, boolean isSideChannel) {
        return isSideChannel ? hostOf(address) : address;
    }

    void noteOffsetQuery(InetSocketAddress client, QueueKey queue, String group) {
        change(new Key(client, queue), ends -> ends.put(group, -1L));
    }

    void noteEnd(InetSocketAddress client, QueueKey queue, long end) {
        change(new Key(client, queue), ends -> {
            ends.replaceAll((group, was) -> was < 0 ? end : was);
            ends.put("", end);
        });
    }

    /** A search by time may find the end too, and that start is exact. */
    void noteTimeQuery(InetSocketAddress client, QueueKey queue) {
        asked.remove(new Key(client, queue));
    }

    Prelude of(InetSocketAddress client, QueueKey queue, String group, long offset) {
        Prelude prelude = Prelude.NOTHING;
        for (Key key : keys(client, queue)) {
            Asked found = asked.get(key);
            if (found != null && MonotonicClock.nowMs() - found.atMs < KEEP_MS) {
                if (found.ends.getOrDefault(group, -1L) == offset) {
                    return Prelude.OFFSET_THEN_END;
                }
                prelude = found.ends.getOrDefault("", -1L) == offset ? Prelude.END : prelude;
            }
        }
        return prelude;
    }

    /** The group's first pull has been dealt with. */
    void forget(InetSocketAddress client, QueueKey queue, String group) {
        sweep();
        for (Key key : keys(client, queue)) {
            asked.computeIfPresent(key, (same, was) -> {
                Map<String, Long> ends = new HashMap<>(was.ends);
                ends.keySet().removeAll(List.of(group, ""));
                return ends.isEmpty() ? null : new Asked(ends, was.atMs);
            });
        }
    }

    private List<Key> keys(InetSocketAddress client, QueueKey queue) {
        return asked.isEmpty() ? List.of() : List.of(new Key(client, queue), new Key(hostOf(client), queue));
    }

    private void change(Key key, Consumer<Map<String, Long>> change) {
        sweep();
        asked.compute(key, (same, was) -> {
            if (was == null ? asked.size() >= MAX_ENTRIES : was.ends.size() > MAX_GROUPS) {
                return was;
            }
            Map<String, Long> ends = new HashMap<>(was == null ? Map.of() : was.ends);
            change.accept(ends);
            return new Asked(ends, MonotonicClock.nowMs());
        });
    }

    private void sweep() {
        long nowMs = MonotonicClock.nowMs();
        if (nowMs - sweptAtMs > KEEP_MS) {
            sweptAtMs = nowMs;
            asked.values().removeIf(each -> nowMs - each.atMs > KEEP_MS);
        }
    }

    private static InetSocketAddress hostOf(InetSocketAddress client) {
        return new InetSocketAddress(client.getAddress(), 0);
    }
}
