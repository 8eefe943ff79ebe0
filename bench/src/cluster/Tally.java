package cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** One client's outcomes, and the longest time that any of its streams went without a success. Thread-safe. */
final class Tally {
    private final Map<String, Long> lastNs = new HashMap<>();
    private long longestGapNs;
    private long succeeded;
    private long failed;

    synchronized void onSuccess(String stream) {
        long nowNs = System.nanoTime();
        Long beforeNs = lastNs.put(stream, nowNs);
        longestGapNs = Math.max(longestGapNs, beforeNs == null ? 0 : nowNs - beforeNs);
        succeeded++;
    }

    synchronized void onFailure() {
        failed++;
    }

    /** Forgets what has happened so far. */
    synchronized void restart() {
        lastNs.replaceAll((stream, beforeNs) -> System.nanoTime());
        longestGapNs = 0;
        succeeded = 0;
        failed = 0;
    }

    synchronized int streams() {
        return lastNs.size();
    }

    synchronized long failed() {
        return failed;
    }

    synchronized long outcomes() {
        return succeeded + failed;
    }

    synchronized boolean allSucceededSince(long sinceNs) {
        return lastNs.values().stream().allMatch(atNs -> atNs - sinceNs > 0);
    }

    /** One that has not ended counts too. */
    synchronized Duration longestPause() {
        long nowNs = System.nanoTime();
        return Duration.ofNanos(
                lastNs.values().stream().map(atNs -> nowNs - atNs).reduce(longestGapNs, Math::max));
    }
}
