package io.sluice.broker.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.FirstSend;
import io.sluice.catalog.command.Transition;
import java.util.HashMap;
import java.util.Map;

/**
 * The first sends that wait at this broker for their topics. Each creation takes a sync, so a burst takes seconds to
 * reach {@code maxPerMinute}. Counting those that wait lets the rest be refused at once. Thread-safe.
 */
final class PendingFirstSends {
    static final int MAX_WAITING = 10_000;

    /** The topics that are about to be created, with how many wait for each. */
    private final Map<String, Integer> creating = new HashMap<>();

    private Catalog catalog;
    private int waiting;

    PendingFirstSends(Catalog catalog) {
        this.catalog = catalog;
    }

    synchronized void onChange(Catalog after, Change change) {
        catalog = after;
        change.topics().forEach(topic -> creating.remove(topic.name()));
    }

    /**
     * Throws {@code LIMIT_REACHED} if those that are ahead use up this minute. Otherwise it returns whether there is
     * room for it to wait, and then the caller must {@link #leave}.
     */
    synchronized boolean enter(CreateOnFirstSend command) {
        String name = command.name();
        FirstSend send = new FirstSend(catalog, name, command.askedQueues(), command.usesTemplateRoute());
        boolean creates = send.wouldCreate();
        if (creates && !creating.containsKey(name)) {
            Transition.Refused tooFast = send.tooFast(command.context().timeMs(), creating.size());
            if (tooFast != null) {
                throw tooFast.toException();
            }
        }
        if (waiting >= MAX_WAITING) {
            return false;
        }
        waiting++;
        if (creates) {
            creating.merge(name, 1, Integer::sum);
        }
        return true;
    }

    synchronized void leave(CreateOnFirstSend command) {
        waiting--;
        creating.computeIfPresent(command.name(), (same, count) -> count == 1 ? null : count - 1);
    }
}
