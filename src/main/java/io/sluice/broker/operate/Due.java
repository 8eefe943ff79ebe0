package io.sluice.broker.operate;

import io.sluice.model.Message;
import java.time.InstantSource;

/**
 * When messages are to be delivered.
 *
 * @param atMs by the clock of the node that took them; 0 is at once
 * @param delayMs if it is not 0, the broker counts it by its own clock, in place of that
 */
public record Due(long atMs, long delayMs) {
    public static Due of(Message message, long nowMs) {
        long atMs = message.dueMs(nowMs);
        return new Due(atMs, atMs == message.dueMs(0) ? 0 : atMs - nowMs);
    }

    long resolve(InstantSource brokerClock) {
        return delayMs == 0 ? atMs : brokerClock.millis() + delayMs;
    }
}
