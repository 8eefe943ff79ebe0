package io.sluice.catalog.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressRangeTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.12, 10.0.0.12, true",
        "10.0.0.12, 10.0.0.1, false",
        "10.0.0.1, 10.0.0.12, false",
        "10.0.0.128/25, 10.0.0.255, true",
        "10.0.0.128/25, 10.0.0.127, false",
        "200.1.2.3/7, 201.255.255.255, true",
        "0.0.0.0/0, 255.255.255.255, true",
        "0.0.0.0/0, ::1, false",
        "::/0, 10.0.0.1, false",
        "::ffff:10.0.0.1, 10.0.0.1, true",
        "fd00::/16, fd00:1::2, true",
        "fd00::/16, fd01::, false",
        "ff00::/8, ::1, false"
    })
    void comparesBits(String range, String address, boolean contained) throws UnknownHostException {
        AddressRange parsed = AddressRange.parse(range);

        assertThat(parsed.contains(InetAddress.getByName(address))).isEqualTo(contained);
        assertThat(AddressRange.parse(parsed.toString())).isEqualTo(parsed);
    }
}
