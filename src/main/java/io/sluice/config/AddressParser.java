package io.sluice.config;

import io.sluice.model.Address;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads lists of addresses and of listeners, without looking any host up. */
final class AddressParser {
    private static final int MAX_LISTENERS = 8;
    private static final Set<Integer> VOTER_COUNTS = Set.of(1, 3, 5);
    private static final Pattern LISTENER =
            Pattern.compile("([\\w-]{1,40}):(\\d{1,5})(?:@(\\[[^]]*]|[^:]*)(?::(\\d{1,5}))?)?");

    private AddressParser() {}

    static List<Address> members(String text) {
        List<Address> members = items(text).map(AddressParser::member).toList();
        if (Set.copyOf(members).size() < members.size()) {
            throw Parsers.bad(text, "has an address twice.");
        }
        if (!VOTER_COUNTS.contains(members.size())) {
            throw Parsers.bad(text, "has " + members.size() + " addresses. List the 1, 3 or 5 nodes that vote.");
        }
        return members;
    }

    static List<Listener> namesrvListeners(String text) {
        return listeners(text, false);
    }

    static List<Listener> brokerListeners(String text) {
        return listeners(text, true);
    }

    private static Address member(String text) {
        Address address = Address.parse(text);
        if (address.port() > Keys.MAX_CLUSTER_PORT) {
            throw Parsers.bad(text, "has a port above " + Keys.MAX_CLUSTER_PORT + ". A node uses the next three also.");
        }
        return new Address(HostParser.advertised(address.host()), address.port());
    }

    private static List<Listener> listeners(String text, boolean advertised) {
        List<Listener> listeners =
                items(text).map(item -> listener(item, advertised)).toList();
        if (listeners.isEmpty() || listeners.size() > MAX_LISTENERS) {
            throw Parsers.bad(text, "is not a list of 1 to " + MAX_LISTENERS + " listeners.");
        }
        if (listeners.stream().map(Listener::name).distinct().count() < listeners.size()) {
            throw Parsers.bad(text, "has a name twice.");
        }
        return listeners;
    }

    private static Listener listener(String text, boolean advertised) {
        Matcher parts = LISTENER.matcher(text);
        if (!parts.matches() || advertised != (parts.group(3) != null)) {
            String form = advertised ? "NAME:PORT@HOST or NAME:PORT@HOST:PORT" : "NAME:PORT";
            throw Parsers.bad(text, "is not a listener. Write " + form + ".");
        }
        return new Listener(
                parts.group(1).toLowerCase(Locale.ROOT),
                Parsers.integer(parts.group(2), 0, Keys.MAX_PORT),
                advertised ? HostParser.advertised(parts.group(3)) : null,
                parts.group(4) == null ? 0 : Parsers.integer(parts.group(4), 1, Keys.MAX_PORT));
    }

    private static Stream<String> items(String text) {
        return Arrays.stream(Typography.toAscii(text).split("[,;\\s]+", -1)).filter(item -> !item.isEmpty());
    }
}
