package io.sluice.broker.group;

import io.sluice.store.state.Reader;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The selectors of groups whose members disagree about what to read. Each has offsets of its own, and the group's
 * follow the slowest. A selector outlives its last member for a while, so a member that is restarting misses nothing.
 * Reading takes no lock.
 */
final class GroupSelectors {
    /**
     * One group's in one topic.
     *
     * @param absentMs for how long each of the others has had no member while the topic was being read
     * @param agree whether all the members that are present select the same
     */
    record Known(Set<Selector> present, Map<Selector, Long> absentMs, boolean agree) {
        Set<Selector> all() {
            return Stream.concat(present.stream(), absentMs.keySet().stream()).collect(Collectors.toSet());
        }
    }

    /** In place of a time: the selector's last member has asked for something else. */
    static final long WITHDRAWN = Long.MAX_VALUE;

    private final ConcurrentNavigableMap<Reader, Known> known = new ConcurrentSkipListMap<>();

    /** Goes on with those that the log has offsets for. */
    GroupSelectors(Set<Reader> stored) {
        stored.stream()
                .filter(Reader::isFilter)
                .collect(Collectors.groupingBy(
                        reader -> Reader.group(reader.groupId(), reader.topicId()),
                        Collectors.toMap(Selector::of, reader -> 0L, Math::min)))
                .forEach((group, absentMs) -> known.put(group, new Known(Set.of(), absentMs, true)));
    }

    /** Empty while the members agree. */
    Set<Selector> of(Reader group) {
        Known found = known.isEmpty() ? null : known.get(group);
        return found == null ? Set.of() : found.all();
    }

    Map<Reader, Known> all() {
        return Collections.unmodifiableMap(known);
    }

    /**
     * @param selections by the topic's id, those that the members have
     * @param isWithdrawal whether a selector that has just lost its last member did so by that member's choice
     */
    synchronized void update(long groupId, Map<Long, Set<Selector>> selections, boolean isWithdrawal) {
        Set<Long> topicIds = new HashSet<>(selections.keySet());
        known.subMap(Reader.group(groupId, 0), Reader.group(groupId + 1, 0))
                .keySet()
                .forEach(group -> topicIds.add(group.topicId()));
        for (long topicId : topicIds) {
            Set<Selector> present = selections.getOrDefault(topicId, Set.of());
            Known was = known.get(Reader.group(groupId, topicId));
            if (was != null || present.size() > 1) {

                Map<Selector, Long> absentMs = new HashMap<>();
                if (was != null) {
                    absentMs.putAll(was.absentMs);
                    was.present.forEach(selector -> absentMs.put(selector, isWithdrawal ? WITHDRAWN : 0));
                    absentMs.keySet().removeAll(present);
                }
                known.put(Reader.group(groupId, topicId), new Known(present, absentMs, present.size() <= 1));
            }
        }
    }

    /** Time counts only where someone reads, because only then can a message be passed over. */
    synchronized void age(long elapsedMs) {
        known.replaceAll((group, was) -> {
            Map<Selector, Long> absentMs = new HashMap<>(was.absentMs);
            absentMs.replaceAll((selector, ms) -> ms == WITHDRAWN || was.present.isEmpty() ? ms : ms + elapsedMs);
            return new Known(was.present, absentMs, was.agree);
        });
    }

    /** Forgets those of the selectors that are still absent, and the rest too if they now agree. */
    synchronized void forget(Reader group, Set<Selector> absent) {
        known.computeIfPresent(group, (same, was) -> {
            Map<Selector, Long> absentMs = new HashMap<>(was.absentMs);
            absentMs.keySet().removeAll(absent);
            return was.agree && absentMs.isEmpty() ? null : new Known(was.present, absentMs, was.agree);
        });
    }

    synchronized void drop(Reader group) {
        known.remove(group);
    }
}
