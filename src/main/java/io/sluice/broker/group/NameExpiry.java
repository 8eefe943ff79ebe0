package io.sluice.broker.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.store.Store;
import io.sluice.store.log.Write;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Forgets the offsets of broadcast members that have been away too long. A member that is there but has nothing to
 * commit has its name renewed from here. It is for one thread.
 */
public final class NameExpiry {
    private static final long SWEEP_EVERY_MS = 1000;
    private static final long MAX_RENEWAL_MS = 3_600_000;
    /** Members get this long to come back to a broker that has been down. */
    private static final long RETURN_WITHIN_MS = 60_000;

    private final Store store;
    private final Supplier<Catalog> catalog;
    private final GroupCoordinator members;
    private final long startedAtMs;
    private long sweptAtMs;

    public NameExpiry(Store store, Supplier<Catalog> catalog, GroupCoordinator members) {
        this.store = store;
        this.startedAtMs = store.clock().runningMs();
        this.catalog = catalog;
        this.members = members;
    }

    /** Blocks. */
    public void advance() throws IOException {
        if (store.clock().runningMs() - sweptAtMs < SWEEP_EVERY_MS) {
            return;
        }
        sweptAtMs = store.clock().runningMs();
        Map<Long, List<Reader>> byGroup = store.broadcast().all().keySet().stream()
                .filter(reader -> !reader.isFilter())
                .collect(Collectors.groupingBy(Reader::groupId));
        for (Map.Entry<Long, List<Reader>> named : byGroup.entrySet()) {
            Group group = catalog.get().findGroup(named.getKey());
            if (group != null) {
                sweep(group, named.getValue());
            }
        }
    }

    /** A name may have been in use for a whole renewal after its record says so, and is given that much longer. */
    private void sweep(Group group, List<Reader> readers) throws IOException {
        long expiryMs = group.settings().broadcastExpiryMs();
        long renewBeforeMs = store.clock().runningMs() - Math.min(expiryMs / 4, MAX_RENEWAL_MS);
        long expireBeforeMs = renewBeforeMs - expiryMs;
        List<Reader> idle = readers.stream()
                .filter(reader -> store.broadcast().usedAtMs(reader) < renewBeforeMs)
                .toList();
        if (idle.isEmpty() || store.clock().runningMs() - startedAtMs < Math.min(expiryMs, RETURN_WITHIN_MS)) {
            return;
        }
        Set<Reader> present = members.inspect(group, GroupState::names);
        List<Write> writes = new ArrayList<>();
        List<Reader> expired = new ArrayList<>();
        for (Reader reader : idle) {
            if (present.contains(reader)) {
                writes.add(new Write.Update(new ReaderMutation.CommitNamed(reader, Map.of(), true)));
            } else if (store.broadcast().usedAtMs(reader) < expireBeforeMs) {
                expired.add(reader);
            }
        }
        if (!expired.isEmpty()) {
            writes.add(new Write.Update(new ReaderMutation.Expire(expired, expireBeforeMs)));
        }
        store.blocking().write(writes);
    }
}
