package io.sluice.broker.retry;

import io.sluice.model.SubscriptionSettings;

/**
 * What is to happen to a message that has failed.
 *
 * @param failures in all, which the copy carries as its attempts
 * @param retryAfterMs negative makes it a dead letter
 */
public record Verdict(int failures, long retryAfterMs, String error) {

    public static Verdict under(SubscriptionSettings settings, int failures, String error) {
        return new Verdict(failures, settings.retriesAfter(failures) ? settings.backoffAfter(failures) : -1, error);
    }

    boolean givesUp() {
        return retryAfterMs < 0;
    }
}
