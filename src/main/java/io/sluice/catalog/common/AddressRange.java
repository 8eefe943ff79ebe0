package io.sluice.catalog.common;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.netty.util.NetUtil;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;

/** An IP address, or a block of them in CIDR notation. An IPv4 range holds no IPv6 address, nor the reverse. */
public record AddressRange(InetAddress network, int prefixBits) {
    /** Never asks DNS. Throws {@code INVALID_REQUEST}. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static AddressRange parse(String text) {
        String[] parts = text.split("/", 2);
        InetAddress network = parts[0].contains("%") ? null : NetUtil.createInetAddressFromIpAddressString(parts[0]);
        if (network != null && (parts.length == 1 || parts[1].matches("[0-9]{1,3}"))) {
            int prefixBits = parts.length == 1 ? bits(network) : Integer.parseInt(parts[1]);
            if (prefixBits <= bits(network)) {
                return new AddressRange(network, prefixBits);
            }
        }
        throw ErrorCode.INVALID_REQUEST.exception(
                Text.quote(text) + " is not an IP address or a block, such as 10.0.0.7, 10.0.0.0/8 or fd00::/16.");
    }

    /** An empty list leaves every address in. */
    public static boolean admit(List<AddressRange> ranges, InetAddress address) {
        return ranges.isEmpty() || ranges.stream().anyMatch(range -> range.contains(address));
    }

    public boolean contains(InetAddress address) {
        return bits(address) == bits(network) && prefixOf(address).equals(prefixOf(network));
    }

    @JsonValue
    @Override
    public String toString() {
        return NetUtil.toAddressString(network) + (prefixBits == bits(network) ? "" : "/" + prefixBits);
    }

    private BigInteger prefixOf(InetAddress address) {
        return new BigInteger(1, address.getAddress()).shiftRight(bits(address) - prefixBits);
    }

    private static int bits(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }
}
