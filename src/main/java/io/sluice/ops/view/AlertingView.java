package io.sluice.ops.view;

import io.sluice.catalog.policy.Alerting;
import org.jspecify.annotations.Nullable;

/** The settings of alerts, as in {@link Alerting}. The URL is shown without its path. */
public record AlertingView(
        long version, @Nullable String webhookUrl, int hotQueueRate, int skewRatio, long lag, int diskPercent)
        implements Versioned {

    public static AlertingView of(Alerting settings) {
        return new AlertingView(
                settings.version(),
                settings.masked().webhookUrl(),
                settings.hotQueueRate(),
                settings.skewRatio(),
                settings.lag(),
                settings.diskPercent());
    }
}
