package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.thread.MonotonicClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What applications notice of a fault: pauses and failed sends. It is for clients that know every node. A pause is
 * measured for each broker or message group apart, so that the others do not hide one that stalls. Thread-safe.
 */
final class Continuity {
    private record Stream(String client, String source) {}

    private record Failure(String body, long sentAtMs, String cause) {}

    private record Period(long fromMs, long toMs) {}

    private final Map<Stream, Pulse> sent = new ConcurrentHashMap<>();
    private final Map<Stream, Pulse> consumed = new ConcurrentHashMap<>();
    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    private final List<Period> faultless = new ArrayList<>();

    void onSent(String client, String source) {
        sent.computeIfAbsent(new Stream(client, source), first -> new Pulse()).beat();
    }

    void onConsumed(String client, String source) {
        consumed.computeIfAbsent(new Stream(client, source), first -> new Pulse())
                .beat();
    }

    void onFailed(String body, long sentAtMs, Throwable failure) {
        failures.add(
                new Failure(body, sentAtMs, failure + (failure.getCause() == null ? "" : ": " + failure.getCause())));
    }

    long sentCount(String client, String source) {
        Pulse pulse = sent.get(new Stream(client, source));
        return pulse == null ? 0 : pulse.count();
    }

    long sentCount() {
        return sent.values().stream().mapToLong(Pulse::count).sum();
    }

    /** The consumers that have had nothing from one of their sources since then. */
    List<String> consumersIdleSince(long sinceMs) {
        return consumed.keySet().stream()
                .filter(stream -> consumed.get(stream).lastMs() < sinceMs)
                .map(Stream::toString)
                .toList();
    }

    /** By client, since the last call. */
    Map<String, Long> takeSendGapsMs() {
        return takeGapsMs(sent);
    }

    /** By client, since the last call. */
    Map<String, Long> takeConsumerGapsMs() {
        return takeGapsMs(consumed);
    }

    /** No send that began from then until now may fail, however late its outcome comes. */
    synchronized void forbidFailuresSince(long fromMs) {
        faultless.add(new Period(fromMs, MonotonicClock.nowMs()));
    }

    synchronized void check() {
        assertThat(failures.stream()
                        .filter(failure -> faultless.stream()
                                .anyMatch(period ->
                                        period.fromMs() <= failure.sentAtMs() && failure.sentAtMs() <= period.toMs())))
                .as("sends that failed in a rolling restart")
                .isEmpty();
    }

    private static Map<String, Long> takeGapsMs(Map<Stream, Pulse> pulses) {
        Map<String, Long> gapsMs = new TreeMap<>();
        pulses.forEach((stream, pulse) -> gapsMs.merge(stream.client(), pulse.takeLongestGapMs(), Math::max));
        return gapsMs;
    }
}
