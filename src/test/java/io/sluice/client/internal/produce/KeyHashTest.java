package io.sluice.client.internal.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashTest {
    /** The values are those of Guava's {@code murmur3_32_fixed}. */
    @ParameterizedTest
    @CsvSource({"a, 1009084850", "o-17, 4010900055", "hello, 613153351", "订单, 574561462", "order-12345, 1785094598"})
    void theHashNeverChanges(String key, long hash) {
        assertThat(Integer.toUnsignedLong(KeyHash.murmur3(key.getBytes(UTF_8)))).isEqualTo(hash);
        assertThat(KeyHash.queueOf(key, 12)).isEqualTo(hash % 12);
    }
}
