package io.sluice.store;

import io.sluice.store.format.Damage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each damaged place once, however many consumers come across it, and keeps the latest. Thread-safe. */
public final class DamageLog implements Consumer<Damage> {
    private static final Logger LOG = LoggerFactory.getLogger(DamageLog.class);
    private static final int MAX_KEPT = 1000;

    private record Place(Path file, long offset) {}

    private final Map<Place, Damage> kept = new LinkedHashMap<>();
    private long lostCount;

    @Override
    public synchronized void accept(Damage damage) {
        if (kept.putIfAbsent(new Place(damage.file(), damage.fileOffset()), damage) != null) {
            return;
        }
        if (kept.size() > MAX_KEPT) {
            kept.remove(kept.keySet().iterator().next());
        }
        if (damage.kind() == Damage.Kind.LOST) {
            lostCount++;
            LOG.error("{}", damage);
        } else {
            LOG.warn("{}", damage);
        }
    }

    /** Oldest first. */
    public synchronized List<Damage> latest() {
        return List.copyOf(kept.values());
    }

    /** How many places with lost data have been found since the start. */
    public synchronized long lostCount() {
        return lostCount;
    }
}
