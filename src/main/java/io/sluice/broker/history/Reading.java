package io.sluice.broker.history;

import io.sluice.broker.api.Flow;
import java.util.List;
import java.util.Map;

/**
 * A broker's counters and levels at one moment.
 *
 * @param sendTimes how many sends have fallen in each bucket of {@link io.sluice.store.disk.Latencies}
 * @param lags by the group's id
 */
public record Reading(Flow in, Flow out, List<Long> sendTimes, long logBytes, long freeBytes, Map<Long, Long> lags) {}
