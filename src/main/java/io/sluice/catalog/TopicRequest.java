package io.sluice.catalog;

import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.Versioned;
import org.jspecify.annotations.Nullable;

/**
 * A request to create a topic. There is at most one for a name.
 *
 * @param firstSend whether a refused send filed it, and not a person
 * @param similar a topic whose name was near, when it was filed
 * @param decided null while it is pending
 */
public record TopicRequest(
        String name,
        long version,
        Status status,
        boolean firstSend,
        RequestContext filed,
        Profile profile,
        @Nullable Long messagesPerDay,
        @Nullable String similar,
        @Nullable RequestContext decided)
        implements Versioned {

    public enum Status {
        PENDING,
        APPROVED,
        REJECTED,
        /** A rule refuses the name, so nobody need decide. It is kept to show who is sending. */
        BLOCKED,
        /** The topic was created in another way. */
        OVERTAKEN
    }

    public TopicRequest described(long newVersion, Profile newProfile) {
        return new TopicRequest(
                name, newVersion, status, firstSend, filed, newProfile, messagesPerDay, similar, decided);
    }

    public TopicRequest closed(long newVersion, Status outcome, RequestContext context) {
        return new TopicRequest(name, newVersion, outcome, firstSend, filed, profile, messagesPerDay, similar, context);
    }
}
