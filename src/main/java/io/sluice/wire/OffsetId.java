package io.sluice.wire;

import io.netty.util.NetUtil;
import io.sluice.model.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RocketMQ's name for a stored message: the broker's address and port, and the message's position, all in hex. */
public record OffsetId(InetSocketAddress broker, long position) {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern FORM =
            Pattern.compile("(\\p{XDigit}{8}|\\p{XDigit}{32})0000(\\p{XDigit}{4})(\\p{XDigit}{16})");

    /** Null if the text does not have that form. */
    public static @Nullable OffsetId parse(String text) {
        Matcher parts = FORM.matcher(text);
        try {
            return parts.matches()
                    ? new OffsetId(
                            new InetSocketAddress(
                                    InetAddress.getByAddress(HEX.parseHex(parts.group(1))),
                                    HexFormat.fromHexDigits(parts.group(2))),
                            HexFormat.fromHexDigitsToLong(parts.group(3)))
                    : null;
        } catch (UnknownHostException e) {
            throw new IllegalStateException("An address has 4 or 16 bytes", e);
        }
    }

    /** The ids of so many messages from that position on, with commas between them. */
    public static String format(InetSocketAddress broker, long position, int count) {
        String prefix = HEX.formatHex(broker.getAddress().getAddress()) + HEX.toHexDigits(broker.getPort());
        StringBuilder ids = new StringBuilder(count * (prefix.length() + 2 * Long.BYTES + 1));
        for (int i = 0; i < count; i++) {
            ids.append(i == 0 ? "" : ",").append(prefix).append(HEX.toHexDigits(position + i));
        }
        return ids.toString();
    }

    /** Whether it may name a broker with that address. A host's name is not looked up, so only its port counts. */
    public boolean isAt(Address address) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(address.host());
        return address.port() == broker.getPort() && (literal == null || literal.equals(broker.getAddress()));
    }
}
