package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the clients were told, and the checks of that against what the log holds in the end. Thread-safe. */
final class History {
    /** A body is {@code SENDER-NUMBER}. Each sender sends in the order of the numbers. */
    record Stored(String broker, int queue, long offset, String body) {}

    final Queue<Stored> acknowledged = new ConcurrentLinkedQueue<>();
    final Queue<String> refused = new ConcurrentLinkedQueue<>();
    final Queue<String> inDoubt = new ConcurrentLinkedQueue<>();
    final Map<String, Set<Stored>> consumed = new ConcurrentHashMap<>();

    private final Map<String, Long> committed = new HashMap<>();

    void onFailed(String body, Throwable failure) {
        (String.valueOf(failure.getMessage()).contains("Not stored: ") ? refused : inDoubt).add(body);
    }

    void onConsumed(String group, Stored message) {
        consumed.computeIfAbsent(group, first -> ConcurrentHashMap.newKeySet()).add(message);
    }

    void onCommitted(String broker, int number, long offset) {
        String queue = broker + "/" + number;
        assertThat(offset)
                .as("the committed offset of queue %s", queue)
                .isGreaterThanOrEqualTo(committed.getOrDefault(queue, 0L));
        committed.put(queue, offset);
    }

    /** {@code log} is in the order of each queue's offsets. */
    void check(List<Stored> log) {
        Set<Stored> held = Set.copyOf(log);
        Set<String> bodies = new HashSet<>();
        assertThat(acknowledged.stream().filter(each -> !held.contains(each)))
                .as("acknowledged and lost")
                .isEmpty();
        assertThat(log.stream().filter(each -> !bodies.add(each.body())))
                .as("stored twice")
                .isEmpty();
        assertThat(refused.stream().filter(bodies::contains))
                .as("refused as not stored, and there")
                .isEmpty();
        consumed.forEach((group, seen) -> assertThat(seen.stream().filter(each -> !held.contains(each)))
                .as("read by %s at an offset that now holds another", group)
                .isEmpty());
        // One that timed out at its sender may be overtaken.
        Set<String> unordered = Set.copyOf(inDoubt);
        Map<String, Long> last = new HashMap<>();
        for (Stored each : log.stream()
                .filter(stored -> !unordered.contains(stored.body()))
                .toList()) {
            String[] parts = each.body().split("-");
            long number = Long.parseLong(parts[1]);
            String sequence = parts[0] + " to " + each.broker() + "/" + each.queue();
            assertThat(number).as("the order at %s", each).isGreaterThan(last.getOrDefault(sequence, -1L));
            last.put(sequence, number);
        }
    }
}
