package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static io.sluice.store.log.LogRig.PAYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The system clock jumps, in either direction, while the broker runs or while it is stopped. */
class ClockJumpTest {
    private static final long MINUTE_MS = 60_000;
    private static final long HOUR_MS = 60 * MINUTE_MS;
    private static final long DAY_MS = 24 * HOUR_MS;
    private static final RetentionPolicy POLICY =
            new RetentionPolicy(Duration.ofHours(8), 0, Map.of(PAYMENTS.topicId(), Duration.ofHours(2)));

    private final LogRig rig = new LogRig(1);

    @ParameterizedTest(name = "{0} days, for {1} minutes, with a restart: {2}")
    @CsvSource({
        "5, 1, false",
        "5, 1, true",
        "5, 30, false",
        "5, 30, true",
        "-5, 1, false",
        "-5, 1, true",
        "-5, 30, false",
        "-5, 30, true"
    })
    void messagesExpireNeitherEarlyNorLate(int days, int minutes, boolean restarts) throws IOException {
        rig.open();
        sendToBoth("before");
        pass(20 * MINUTE_MS);

        jump(days * DAY_MS, restarts);
        pass(minutes * MINUTE_MS);
        sendToBoth("during");
        assertThat(rig.log.clock().recentJump().byMs()).isEqualTo(days * DAY_MS);
        jump(0, restarts);
        sendToBoth("after");

        pass(HOUR_MS);
        assertThat(rig.bodies(PAYMENTS)).containsExactly("before", "during", "after");
        pass(HOUR_MS + 6 * MINUTE_MS);
        assertThat(rig.bodies(PAYMENTS)).isEmpty();
        pass(5 * HOUR_MS);
        assertThat(rig.bodies(ORDERS)).containsExactly("before", "during", "after");
        pass(HOUR_MS + 10 * MINUTE_MS);
        assertThat(rig.bodies(ORDERS)).isEmpty();
        assertThat(rig.log.clock().recentJump()).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {5, -5})
    void timersAndStoreTimesKeepTheTrueTimeThroughAJump(int days) throws IOException {
        rig.open();
        delay("in a minute", MINUTE_MS);
        delay("tomorrow", DAY_MS);

        rig.clockErrorMs = days * DAY_MS;
        pass(MINUTE_MS);

        assertThat(rig.bodies(ORDERS)).containsExactly("in a minute");
        assertThat(rig.log.reader().storeTimeMs(ORDERS, 0)).isEqualTo(rig.nowMs);
        assertThat(rig.log.clock().recentJump())
                .isEqualTo(new BrokerClock.Jump(days * DAY_MS, BrokerClock.Outcome.IGNORED));
        rig.clockErrorMs = 0;
        assertThat(rig.log.clock().recentJump().outcome()).isEqualTo(BrokerClock.Outcome.UNDONE);
    }

    @Test
    void aTimeThatHoldsForTenMinutesIsFollowed() throws IOException {
        rig.open().clockErrorMs = DAY_MS;
        rig.log.clock().millis();

        pass(9 * MINUTE_MS);
        assertThat(rig.log.clock().millis()).isEqualTo(rig.nowMs);
        pass(MINUTE_MS);

        assertThat(rig.log.clock().millis()).isEqualTo(rig.nowMs + DAY_MS);
        assertThat(rig.log.clock().recentJump()).isEqualTo(new BrokerClock.Jump(DAY_MS, BrokerClock.Outcome.FOLLOWED));
    }

    @ParameterizedTest
    @ValueSource(ints = {5, -5})
    void aClockThatWasWrongAtTheStartIsFollowedAsSoonAsItIsCorrected(int days) throws IOException {
        rig.open();
        jump(days * DAY_MS, true);
        pass(MINUTE_MS);

        rig.clockErrorMs = 0;

        assertThat(rig.log.clock().millis()).isEqualTo(rig.nowMs);
    }

    @Test
    void anIdleLogKeepsItsAgeThroughCrashes() throws IOException {
        rig.open().send(ORDERS, "old");
        for (int hour = 0; hour < 9; hour++) {
            assertThat(rig.bodies(ORDERS)).containsExactly("old");
            pass(55 * MINUTE_MS);
            rig.kill();
            rig.open();
        }

        assertThat(rig.bodies(ORDERS)).isEmpty();
    }

    @Test
    void aJumpEndsNoLockSequenceOrBroadcastName() throws IOException {
        GroupQueue queue = new GroupQueue(1, ORDERS);
        Reader member = new Reader(2, 1, "kitchen");
        rig.open().update(new Mutation.ChangeLocks(List.of(queue), "first", true));
        rig.update(new ReaderMutation.CommitNamed(member, Map.of(0, 0L), false));
        rig.write(LogRig.append(ORDERS, new Sequence(7, 0, 0, false), List.of("once")));

        jump(5 * DAY_MS, true);
        rig.update(new Mutation.ChangeLocks(List.of(queue), "second", true));
        rig.write(LogRig.append(PAYMENTS, new Sequence(8, 0, 0, false), List.of("other")));
        rig.write(LogRig.append(ORDERS, new Sequence(7, 0, 0, true), List.of("once")));

        assertThat(rig.log.state().locks().isHeldBy(queue, "first")).isTrue();
        assertThat(rig.log.state().broadcast().usedAtMs(member))
                .isEqualTo(rig.log.clock().runningMs());
        assertThat(rig.bodies(ORDERS)).containsExactly("once");

        jump(-5 * DAY_MS, true);
        pass(2 * MINUTE_MS);
        rig.update(new Mutation.ChangeLocks(List.of(queue), "second", true));
        assertThat(rig.log.state().locks().isHeldBy(queue, "second")).isTrue();
    }

    private void jump(long errorMs, boolean restarts) throws IOException {
        rig.clockErrorMs = errorMs;
        if (restarts) {
            rig.kill();
            rig.open();
        }
    }

    private void sendToBoth(String body) {
        rig.send(ORDERS, body);
        rig.send(PAYMENTS, body);
    }

    private void delay(String body, long delayMs) {
        rig.write(LogRig.append(ORDERS, Sequence.NONE, List.of(body)).dueAt(rig.nowMs + delayMs));
    }

    private void pass(long ms) throws IOException {
        rig.maintain(POLICY);
        for (long left = ms; left > 0; left -= MINUTE_MS) {
            rig.nowMs += MINUTE_MS;
            rig.fire();
            rig.maintain(POLICY);
        }
    }
}
