package io.sluice.broker.config;

import io.sluice.store.state.HalfMessage;
import io.sluice.thread.BrokerClock;

/** When producers are asked about an undecided transaction, and when it becomes an operator's business. */
public record CheckPolicy(long firstAfterMs, long intervalMs, int maxChecks) {
    public boolean isDue(HalfMessage transaction, long nowMs) {
        long lastMs = transaction.checks() > 0
                ? transaction.checkedAtMs()
                : transaction.subject().preparedAtMs();
        boolean clockWentBack = lastMs > nowMs + BrokerClock.TOLERANCE_MS;
        return transaction.checks() < maxChecks && (nowMs >= nextAtMs(transaction) || clockWentBack);
    }

    /** Its checks are used up, or would be by now if there had been a producer to ask. */
    public boolean isStuck(HalfMessage transaction, long nowMs) {
        return nowMs >= nextAtMs(transaction) + Math.max(0, maxChecks - transaction.checks()) * intervalMs;
    }

    private long nextAtMs(HalfMessage transaction) {
        HalfMessage.Subject subject = transaction.subject();
        return transaction.checks() > 0
                ? transaction.checkedAtMs() + intervalMs
                : subject.preparedAtMs() + (subject.checkAfterMs() > 0 ? subject.checkAfterMs() : firstAfterMs);
    }
}
