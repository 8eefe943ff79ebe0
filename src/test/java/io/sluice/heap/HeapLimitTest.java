package io.sluice.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapLimitTest {
    @ParameterizedTest
    @ValueSource(longs = {64, 256, 1024, 65_536})
    void allLimitsTogetherLeaveANinthOfTheHeap(long heapMib) {
        long heapBytes = heapMib << 20;

        long usedBytes = Arrays.stream(HeapLimit.values())
                .mapToLong(limit -> (long) limit.maxIn(heapBytes) * limit.entryBytes())
                .sum();

        assertThat(usedBytes).isLessThanOrEqualTo(heapBytes * 89 / 100);
    }

    @Test
    void anEntryWithLongTextCountsAsSeveral() {
        assertThat(HeapLimit.LOCKS.weigh("a".repeat(48), "b".repeat(48))).isEqualTo(1);
        assertThat(HeapLimit.LOCKS.weigh("a".repeat(97))).isEqualTo(2);
        assertThat(HeapLimit.LOCKS.weigh("客".repeat(255))).isEqualTo(3);
    }
}
