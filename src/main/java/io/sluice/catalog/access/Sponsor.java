package io.sluice.catalog.access;

import io.sluice.catalog.AddressRange;
import io.sluice.catalog.RequestContext;
import io.sluice.model.Address;
import org.jspecify.annotations.Nullable;

/**
 * The user who set up something that then acts by itself: a send token, or a group in proxy mode. It works only while
 * that user has the rights for it. What was set up without access control has no sponsor.
 *
 * @param from where the user was, since a right may hold only in some networks
 */
public record Sponsor(String user, AddressRange from) {
    /** Null if no user is the cause. */
    public static @Nullable Sponsor of(RequestContext cause) {
        String user = cause.provedUser();
        if (user == null) {
            return null;
        }
        String host = Address.parse(cause.address()).host();
        return new Sponsor(user, AddressRange.parse(host.replaceFirst("%.*", "")));
    }

    /** Once its user is deleted. No user can have this name, so a later one of the old name takes nothing over. */
    public Sponsor deleted() {
        return new Sponsor(user + " (deleted)", from);
    }
}
