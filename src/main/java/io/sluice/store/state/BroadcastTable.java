package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** The offsets of the members of broadcast groups, and when each last used them. Any thread may read it. */
public final class BroadcastTable {
    /** A member itself takes as much heap as this many offsets, and more if its name is long. */
    private static final int MEMBER_WEIGHT = 4;

    /** The time is a running time, and the offsets go by queue. */
    public record Named(long usedAtMs, Map<Integer, Long> offsets) {}

    private final ConcurrentNavigableMap<Reader, Named> members = new ConcurrentSkipListMap<>();
    private final AtomicInteger weight = new AtomicInteger();

    BroadcastTable() {}

    public Map<Integer, Long> offsets(Reader member) {
        Named named = members.get(member);
        return named == null ? Map.of() : Collections.unmodifiableMap(named.offsets());
    }

    /** The end of time for a name that has no offsets. */
    public long usedAtMs(Reader member) {
        Named named = members.get(member);
        return named == null ? Long.MAX_VALUE : named.usedAtMs();
    }

    public Map<Reader, Named> all() {
        return Collections.unmodifiableMap(members);
    }

    public Set<Reader> membersOf(long groupId, long topicId) {
        return Collections.unmodifiableSet(
                members.subMap(Reader.group(groupId, topicId), Reader.group(groupId, topicId + 1))
                        .keySet());
    }

    public boolean hasRoomFor(Reader member, Set<Integer> queues) {
        return Tables.fits(
                queues,
                offsets(member).keySet(),
                HeapLimit.BROADCAST_OFFSETS.max()
                        - weight.get()
                        - (members.containsKey(member) ? 0 : weightOf(member)));
    }

    void put(Reader member, Map<Integer, Long> offsets, boolean onlyIfAbsent, long timeMs) {
        Named was = members.get(member);
        Map<Integer, Long> all = was == null ? new ConcurrentHashMap<>() : was.offsets();
        int before = all.size();
        offsets.forEach(onlyIfAbsent ? all::putIfAbsent : all::put);
        weight.addAndGet(all.size() - before + (was == null ? weightOf(member) : 0));
        members.put(member, new Named(timeMs, all));
    }

    void drop(Predicate<Reader> gone) {
        members.keySet().stream().filter(gone).toList().forEach(this::drop);
    }

    void drop(Reader member) {
        Named was = members.remove(member);
        if (was != null) {
            weight.addAndGet(-was.offsets().size() - weightOf(member));
        }
    }

    void write(ByteBuf out) {
        Tables.write(out, members, Reader::write, (named, to) -> {
            Tables.writeOffsets(named.offsets(), to);
            Bytes.writeVarlong(to, named.usedAtMs());
        });
    }

    void read(ByteBuf in) {
        for (int left = Bytes.readLength(in); left > 0; left--) {
            put(Reader.read(in), Tables.readOffsets(in), false, Bytes.readVarlong(in));
        }
    }

    private static int weightOf(Reader member) {
        return MEMBER_WEIGHT + HeapLimit.BROADCAST_OFFSETS.weigh(member.member());
    }
}
