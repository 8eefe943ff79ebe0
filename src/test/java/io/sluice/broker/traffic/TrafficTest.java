package io.sluice.broker.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.broker.api.Flow;
import io.sluice.store.format.QueueKey;
import org.junit.jupiter.api.Test;

class TrafficTest {
    private static final QueueKey QUEUE = new QueueKey(7, 1);

    private record Kept(boolean topics, boolean readers) implements Traffic.Existing {
        @Override
        public boolean hasTopic(long topicId) {
            return topics;
        }

        @Override
        public boolean hasReader(long groupId, long topicId) {
            return readers;
        }
    }

    private long nowMs;
    private final Traffic traffic = new Traffic(() -> nowMs);

    @Test
    void ratesFollowTheLastMinuteAndTotalsStay() {
        sendFor(5, 100);
        assertThat(traffic.in(7)).isEqualTo(new Flow(500, 5000, 100, 1000));

        sendFor(120, 100);
        sendFor(61, 3);
        assertThat(traffic.in(7).messagesPerSecond()).isEqualTo(3);
        assertThat(traffic.messagesInPerSecond(QUEUE)).isEqualTo(3);
        assertThat(traffic.messagesInPerSecond(new QueueKey(7, 0))).isZero();

        sendFor(80, 0);
        assertThat(traffic.in(7)).isEqualTo(new Flow(12_683, 126_830, 0, 0)).isEqualTo(traffic.in());
        sendFor(61, 9);
        assertThat(traffic.messagesInPerSecond(QUEUE)).isEqualTo(9);
    }

    @Test
    void whatIsDeletedIsForgotten() {
        traffic.countOut(3, 7, 2, 20);
        traffic.countOut(0, 7, 1, 10);
        assertThat(traffic.outTo(3, 7).messages()).isEqualTo(2);

        nowMs += 10_000;
        traffic.advance(new Kept(true, false));
        assertThat(traffic.outTo(3, 7)).isEqualTo(Flow.NONE);
        assertThat(traffic.out(7).messages()).isEqualTo(3);

        nowMs += 10_000;
        traffic.advance(new Kept(false, false));
        assertThat(traffic.out(7)).isEqualTo(Flow.NONE);
        assertThat(traffic.out().messages()).isEqualTo(3);
    }

    private void sendFor(int seconds, int perSecond) {
        for (int i = 0; i < seconds; i++) {
            traffic.countIn(QUEUE, perSecond, 10L * perSecond);
            nowMs += 1000;
            traffic.advance(new Kept(true, true));
        }
    }
}
