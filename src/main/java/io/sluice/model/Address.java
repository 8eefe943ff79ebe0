package io.sluice.model;

import java.util.Arrays;
import java.util.List;

/** Where a server listens. An IPv6 host is held without brackets. */
public record Address(String host, int port) {
    private static final int MAX_PORT = 65_535;

    public Address {
        if (host.isBlank() || port < 1 || port > MAX_PORT) {
            throw notAnAddress(host + ":" + port);
        }
    }

    /** Reads {@code HOST:PORT} or {@code [IPV6]:PORT}. */
    public static Address parse(String text) {
        String trimmed = text.strip();
        int colon = trimmed.lastIndexOf(':');
        String port = trimmed.substring(colon + 1);
        if (colon < 1 || !port.matches("\\d{1,5}") || trimmed.contains("/")) {
            throw notAnAddress(text);
        }
        String host = trimmed.substring(0, colon);
        boolean bracketed = host.startsWith("[") && host.endsWith("]");
        return new Address(bracketed ? host.substring(1, host.length() - 1) : host, Integer.parseInt(port));
    }

    /** Reads one or more addresses, separated by {@code ;} as in RocketMQ, or by commas. */
    public static List<Address> parseList(String text) {
        List<Address> addresses = Arrays.stream(text.split("[;,]"))
                .filter(part -> !part.isBlank())
                .map(Address::parse)
                .toList();
        if (addresses.isEmpty()) {
            throw notAnAddress(text);
        }
        return addresses;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static IllegalArgumentException notAnAddress(String text) {
        return new IllegalArgumentException(
                Text.quote(text) + " is not an address. Write HOST:PORT, with a port from 1 to " + MAX_PORT + ".");
    }
}
