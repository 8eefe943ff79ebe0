package io.sluice.catalog.access;

import io.sluice.catalog.common.AddressRange;

/**
 * The user who set up something that then acts by itself: a send token, or a group in proxy mode. It works only while
 * that user has the rights for it. What was set up without access control has no sponsor.
 *
 * @param from where the user was, since a right may hold only in some networks
 */
public record Sponsor(String user, AddressRange from) {

    /** Once its user is deleted. No user can have this name, so a later one of the old name takes nothing over. */
    public Sponsor deleted() {
        return new Sponsor(user + " (deleted)", from);
    }
}
