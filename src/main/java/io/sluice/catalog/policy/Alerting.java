package io.sluice.catalog.policy;

import io.sluice.catalog.common.Versioned;
import org.jspecify.annotations.Nullable;

/**
 * When alerts are raised, and where they are sent. A threshold of 0 turns its alert off.
 *
 * @param hotQueueRate messages a second for each of a topic's write queues
 * @param skewRatio how many times the mean traffic of a topic's other queues one may take
 * @param lag for the subscriptions that have no {@code lagAlarm} of their own
 * @param diskPercent how much of the space that is open to a broker its log may take
 */
public record Alerting(
        long version, @Nullable String webhookUrl, int hotQueueRate, int skewRatio, long lag, int diskPercent)
        implements Versioned {
    public static final Alerting DEFAULT = new Alerting(0, null, 10_000, 3, 0, 85);

    /** Chat services put the secret in the path, so only the host is ever shown. */
    public Alerting masked() {
        String shown = webhookUrl == null ? null : webhookUrl.replaceFirst("^(\\w+://[^/?]*).+", "$1/...");
        return new Alerting(version, shown, hotQueueRate, skewRatio, lag, diskPercent);
    }
}
