package io.sluice.broker.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.Owner;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.HalfMessage;
import org.junit.jupiter.api.Test;

class CheckPolicyTest {
    private static final long DAY_MS = 86_400_000;

    @Test
    void aTransactionIsStillCheckedAfterTheClockIsPutBack() {
        CheckPolicy policy = new CheckPolicy(6000, 30_000, 15);
        HalfMessage.Subject subject =
                new HalfMessage.Subject(new QueueKey(1, 0), Owner.NOBODY, "checkout", "id", "", 5 * DAY_MS, 0);
        HalfMessage transaction = new HalfMessage(1, subject, 0, 0, 0, 0);

        assertThat(policy.isDue(transaction, 5 * DAY_MS + 5999)).isFalse();
        assertThat(policy.isDue(transaction, DAY_MS)).isTrue();
    }
}
