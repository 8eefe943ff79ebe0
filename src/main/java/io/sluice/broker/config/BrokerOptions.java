package io.sluice.broker.config;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * A broker's own settings.
 *
 * @param host to listen on
 * @param retention as the settings of its own node say now; an operator's override comes first
 * @param retentionBytes 0 is no limit
 * @param writeGrace how long a queue takes writes after routes stop offering it; it can change while the broker runs
 */
public record BrokerOptions(
        String cluster,
        String name,
        String host,

        int maxMessageBytes,
        Supplier<Duration> retention,
        long retentionBytes,
        Supplier<Duration> writeGrace,
        CheckPolicy checks,
        boolean takesTraces,
        List<Duration> delayLevels,
        Duration filterGrace) {}
