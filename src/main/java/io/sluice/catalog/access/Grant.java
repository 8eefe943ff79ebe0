package io.sluice.catalog.access;

import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.NamePattern;
import java.net.InetAddress;
import java.util.List;

/**
 * Gives a user rights to the topics or the groups whose names fit a {@link NamePattern}.
 *
 * @param networks from which it counts; from all, if there are none
 * @param deny it takes those rights away instead, whatever else gives them
 */
public record Grant(Kind on, String pattern, List<Right> rights, List<AddressRange> networks, boolean deny) {
    /** What a grant is about. */
    public enum Kind {
        TOPIC,
        GROUP
    }

    public Grant {
        rights = rights.stream().distinct().sorted().toList();
        networks = List.copyOf(networks);
    }

    public boolean covers(Kind kind, String name, InetAddress from) {
        return on == kind && NamePattern.fits(pattern, name) && AddressRange.admit(networks, from);
    }
}
