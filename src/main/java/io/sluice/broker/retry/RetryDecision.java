package io.sluice.broker.retry;

import io.sluice.model.SubscriptionSettings;
import java.util.Map;

/**
 * What is to happen to a message that has failed.
 *
 * @param failures in all, which the copy carries as its attempts
 * @param retryAfterMs negative makes it a dead letter
 * @param properties that its protocol sets on the copy; an empty value removes one
 */
public record RetryDecision(int failures, long retryAfterMs, String error, Map<String, String> properties) {
    public RetryDecision(int failures, long retryAfterMs, String error) {
        this(failures, retryAfterMs, error, Map.of());
    }

    public static RetryDecision under(SubscriptionSettings settings, int failures, String error) {
        return new RetryDecision(
                failures, settings.retriesAfter(failures) ? settings.backoffAfter(failures) : -1, error);
    }

    public RetryDecision setting(Map<String, String> more) {
        return new RetryDecision(failures, retryAfterMs, error, more);
    }

    public boolean givesUp() {
        return retryAfterMs < 0;
    }
}
