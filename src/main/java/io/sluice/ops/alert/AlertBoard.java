package io.sluice.ops.alert;

import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Alert.Kind;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The alerts that are open, and the last that cleared. It belongs to one event loop. */
final class AlertBoard {
    private static final int MAX_CLEARED = 1000;
    /** One broker or group can have several of these at once, and their messages do not change while they last. */
    private static final Set<Kind> TOLD_APART_BY_MESSAGE = EnumSet.of(
            Kind.DATA_LOST, Kind.REDUNDANT_DAMAGE, Kind.TORN_TAIL, Kind.DUPLICATE_MEMBER, Kind.SUBSCRIPTIONS_DIFFER);

    /** An alert that becomes critical is a new one, so that the webhook hears of it. */
    private record Key(
            Kind kind,
            Alert.Severity severity,
            @Nullable String broker,
            @Nullable String topic,
            @Nullable String group,
            String message) {
        static Key of(Alert alert) {
            String message = TOLD_APART_BY_MESSAGE.contains(alert.kind()) ? alert.message() : "";
            return new Key(alert.kind(), alert.severity(), alert.broker(), alert.topic(), alert.group(), message);
        }
    }

    private final Deque<Alert> cleared = new ArrayDeque<>();
    private final Map<Key, Instant> raisedAt = new HashMap<>();
    private List<Alert> open = List.of();

    List<Alert> open() {
        return open;
    }

    /** Newest first. */
    Collection<Alert> cleared() {
        return cleared;
    }

    /**
     * Returns those that this raised or cleared.
     *
     * @param unknowable whether one that is missing could not have been found, and so stays open
     */
    List<Alert> update(List<Alert> found, Predicate<Alert> unknowable) {
        Set<Key> keys = found.stream().map(Key::of).collect(Collectors.toSet());
        List<Alert> news = new ArrayList<>();
        List<Alert> next = new ArrayList<>();
        for (Alert alert : found) {
            Instant earlier = raisedAt.putIfAbsent(Key.of(alert), alert.raisedAt());
            next.add(earlier == null ? alert : alert.between(earlier, null));
            if (earlier == null) {
                news.add(alert);
            }
        }
        for (Alert gone :
                open.stream().filter(alert -> !keys.contains(Key.of(alert))).toList()) {
            if (unknowable.test(gone)) {
                next.add(gone);
            } else if (raisedAt.remove(Key.of(gone)) != null) {
                news.add(clear(gone));
            }
        }
        next.sort(Alert.BY_URGENCY);
        open = next;
        return news;
    }

    private Alert clear(Alert alert) {
        Alert over = alert.between(alert.raisedAt(), Instant.now());
        cleared.addFirst(over);
        if (cleared.size() > MAX_CLEARED) {
            cleared.removeLast();
        }
        return over;
    }
}
