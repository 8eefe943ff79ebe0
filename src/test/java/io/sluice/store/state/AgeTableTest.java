package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.Test;

class AgeTableTest {
    private static final int SECONDS = 3 * 86_400;

    @Test
    void threeDaysOfCheckpointsStaySmallAndAreNeverEarlyAndAtMostTwoPercentLate() {
        AgeTable ages = new AgeTable();
        for (long second = 1; second <= SECONDS; second++) {
            ages.note(second, second * 1000);
        }
        ByteBuf snapshot = Unpooled.buffer();
        ages.write(snapshot);

        assertThat(snapshot.readableBytes()).isLessThan(10_000);
        for (long age = 0; age < SECONDS; age += 1 + age / 100) {
            long position = SECONDS - age;
            assertThat(ages.positionAt(position * 1000 + 1)).isBetween(position - age / 50, position);
        }
    }
}
