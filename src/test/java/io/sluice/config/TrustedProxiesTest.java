package io.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustedProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.0.0.1  | 192.0.2.7                     | 192.0.2.7
            10.0.0.1  | 192.0.2.9, 192.0.2.7:4711     | 192.0.2.7
            10.0.0.1  | 10.0.0.5, 192.0.2.7, 10.0.0.2 | 192.0.2.7
            fd00::1   | [2001:db8::7]:4711            | 2001:db8::7
            10.0.0.1  | 2001:db8::7                   | 2001:db8::7
            10.0.0.1  | 192.0.2.7, unknown            | 10.0.0.1
            10.0.0.1  | ''                            | 10.0.0.1
            192.0.2.7 | 10.0.0.2                      | 192.0.2.7
            """)
    void onlyWhatTrustedProxiesWroteIsBelieved(String peer, String header, String client) throws IOException {
        TrustedProxies proxies = Keys.ADMIN_TRUSTED_PROXIES.parse("10.0.0.0/24, fd00::1");

        assertThat(proxies.clientOf(new InetSocketAddress(peer, 1), List.of(header))
                        .getAddress())
                .isEqualTo(InetAddress.getByName(client));
    }

    @Test
    void blocks() {
        assertThat(Keys.ADMIN_TRUSTED_PROXIES.parse("10.0.0.1,".repeat(256)).blocks())
                .hasSize(256);
        assertThatThrownBy(() -> Keys.ADMIN_TRUSTED_PROXIES.parse("10.0.0.1,".repeat(257)))
                .hasMessageContaining("256");
    }
}
