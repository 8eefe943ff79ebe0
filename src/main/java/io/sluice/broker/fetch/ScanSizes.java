package io.sluice.broker.fetch;

import io.sluice.model.Filter;
import io.sluice.store.format.QueueKey;

/**
 * How many messages a filtered read should look at, going by the share that its filter accepted last time. What it
 * reads and does not reach is read again by the next. Two filters may share a slot, which costs only time. It belongs
 * to one event loop.
 */
public final class ScanSizes {
    private static final int MAX_MESSAGES = 1024;
    private static final int SLOTS = 1024;

    /** So that most reads find all that they want. */
    private static final double MARGIN = 1.25;

    /** Messages looked at for each one accepted; 0 if that is not known. */
    private final float[] ratios = new float[SLOTS];

    public int of(QueueKey queue, Filter filter, int wanted) {
        if (filter.acceptsAll()) {
            return wanted;
        }
        float ratio = ratios[slotOf(queue, filter)];
        return Math.max(wanted, ratio == 0 ? MAX_MESSAGES : (int) Math.min(MAX_MESSAGES, MARGIN * ratio * wanted));
    }

    public void note(QueueKey queue, Filter filter, long lookedAt, int accepted) {
        if (lookedAt > 0 && !filter.acceptsAll()) {
            ratios[slotOf(queue, filter)] = accepted == 0 ? 0 : (float) lookedAt / accepted;
        }
    }

    private static int slotOf(QueueKey queue, Filter filter) {
        return Math.floorMod(31 * filter.hashCode() + queue.hashCode(), SLOTS);
    }
}
