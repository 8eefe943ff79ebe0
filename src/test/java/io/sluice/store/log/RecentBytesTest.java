package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecentBytesTest {
    /** Two pages and a part of a third. */
    private static final int CAPACITY = 2_500_000;

    @Test
    void itHasExactlyTheLastBytesAcrossItsPagesAndItsEnd() {
        Random random = new Random(21);
        byte[] log = new byte[4 * CAPACITY];
        random.nextBytes(log);
        RecentBytes ring = new RecentBytes(CAPACITY);

        for (int end = 0; end < log.length; ) {
            int added = Math.min(log.length - end, 1 + random.nextInt(1_200_000));
            ring.add(end, ByteBuffer.wrap(log, end, added).slice());
            end += added;
            for (int i = 0; i < 10; i++) {
                int from = Math.max(0, end - 1 - random.nextInt(CAPACITY + 500_000));
                ByteBuffer read = ByteBuffer.allocate(1 + random.nextInt(end - from));

                boolean found = ring.read(read, from);

                assertThat(found).isEqualTo(end - from <= CAPACITY);
                if (found) {
                    assertThat(read).isEqualTo(ByteBuffer.wrap(log, from, read.capacity()));
                }
            }
        }
    }

    @Test
    void itHasNothingFromBeforeTheFirstWriteOrFromOneThatIsTooLarge() {
        RecentBytes ring = new RecentBytes(CAPACITY);
        ring.add(2_000_000, ByteBuffer.allocate(10));
        assertThat(ring.read(ByteBuffer.allocate(10), 2_000_000)).isTrue();
        assertThat(ring.read(ByteBuffer.allocate(10), 1_999_999)).isFalse();

        ring.add(2_000_010, ByteBuffer.allocate(CAPACITY + 1));
        assertThat(ring.read(ByteBuffer.allocate(1), 2_000_010 + CAPACITY)).isFalse();
    }
}
