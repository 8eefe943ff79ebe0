package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the members of a shared group were lent and told, and the checks of that. Thread-safe. */
final class LeaseHistory {
    /** Between the broker's reading of the clock and its setting of a timer. */
    private static final long SLACK_MS = 100;

    /** One attempt at a message, in the queue that it came from. */
    record Lent(String broker, int queue, long offset, int attempt, String body) {}

    private record Seen(Lent lent, long atMs) {}

    private final Queue<Seen> seen = new ConcurrentLinkedQueue<>();
    private final Set<String> handled = ConcurrentHashMap.newKeySet();
    private final Set<String> doneAtFirstAttempt = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> firstLeaseEndsMs = new ConcurrentHashMap<>();

    /** By a member that acknowledges all that it gets, and does not hear the answer. */
    void onHandled(Lent lent) {
        seen.add(new Seen(lent, System.currentTimeMillis()));
        handled.add(lent.body());
    }

    void onLeased(Lent lent, long untilMs) {
        seen.add(new Seen(lent, System.currentTimeMillis()));
        if (lent.attempt() == 1) {
            firstLeaseEndsMs.put(lent.body(), untilMs);
        }
    }

    void onAcknowledging(Lent lent) {
        handled.add(lent.body());
    }

    void onConfirmed(Lent lent) {
        if (lent.attempt() == 1) {
            doneAtFirstAttempt.add(lent.body());
        }
    }

    void check(List<History.Stored> log) {
        Set<Lent> once = new HashSet<>();
        List<Seen> retries =
                seen.stream().filter(each -> each.lent().attempt() > 1).toList();
        assertThat(log.stream().filter(each -> !handled.contains(each.body())))
                .as("passed over by the shared group")
                .isEmpty();
        assertThat(seen.stream().filter(each -> !once.add(each.lent())))
                .as("lent twice as one attempt")
                .isEmpty();
        assertThat(retries.stream()
                        .filter(each -> doneAtFirstAttempt.contains(each.lent().body())))
                .as("lent after its acknowledgement was confirmed")
                .isEmpty();
        assertThat(retries.stream()
                        .filter(each -> each.atMs() + SLACK_MS
                                < firstLeaseEndsMs.getOrDefault(each.lent().body(), 0L)))
                .as("lent again before its lease lapsed")
                .isEmpty();
        assertThat(retries).as("leases that lapsed").isNotEmpty();
        assertThat(doneAtFirstAttempt).as("confirmed acknowledgements").isNotEmpty();
        System.out.printf(
                "Leases: %s lent, %s of them again, %s confirmed%n",
                seen.size(), retries.size(), doneAtFirstAttempt.size());
    }
}
