package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The offsets that groups have committed. Any thread may read it. */
public final class OffsetTable {

    private final Map<GroupQueue, Long> offsets = new ConcurrentHashMap<>();

    OffsetTable() {}

    public @Nullable Long find(GroupQueue key) {
        return offsets.get(key);
    }

    public Set<GroupQueue> keys() {
        return Collections.unmodifiableSet(offsets.keySet());
    }

    public Map<GroupQueue, Long> all() {
        return Collections.unmodifiableMap(offsets);
    }

    public long highestGroupId() {
        return offsets.keySet().stream().mapToLong(GroupQueue::groupId).max().orElse(0);
    }

    public boolean alreadyHas(Map<GroupQueue, Long> entries) {
        return offsets.entrySet().containsAll(entries.entrySet());
    }

    public boolean hasRoomFor(Set<GroupQueue> keys) {
        return hasRoomFor(keys, 0);
    }

    /** The same, if {@code staged} other entries come first. */
    public boolean hasRoomFor(Set<GroupQueue> keys, int staged) {
        return Tables.fits(keys, offsets.keySet(), HeapLimit.OFFSETS.max() - offsets.size() - staged);
    }

    void put(GroupQueue key, long offset, boolean onlyIfAbsent) {
        if (!onlyIfAbsent || !offsets.containsKey(key)) {
            offsets.put(key, offset);
        }
    }

    void drop(Predicate<GroupQueue> gone) {
        offsets.keySet().removeIf(gone);
    }

    void write(ByteBuf out) {
        Tables.write(out, offsets, GroupQueue::write, Tables::writeNumber);
    }

    void read(ByteBuf in) {
        Tables.readInto(offsets, in, GroupQueue::read, Bytes::readVarlong);
    }
}
