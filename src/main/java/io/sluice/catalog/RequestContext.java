package io.sluice.catalog;

import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.Address;
import org.jspecify.annotations.Nullable;

/**
 * Who asked for a change, when and why. It travels in the command, which keeps the command a pure function.
 *
 * @param address where the request came from; empty if it came from the node itself
 * @param reason in the caller's own words; may be empty
 * @param requestId of the HTTP request, if it was one
 */
public record RequestContext(
        String actor,
        String address,
        long timeMs,
        String reason,
        @Nullable String requestId) {
    private static final int MAX_ACTOR_LENGTH = 512;
    private static final int MAX_REASON_LENGTH = 1024;

    public RequestContext {
        actor = actor.substring(0, Math.min(actor.length(), MAX_ACTOR_LENGTH));
        reason = reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH));
    }

    public RequestContext(String actor, String address, long timeMs, String reason) {
        this(actor, address, timeMs, reason, null);
    }

    public static RequestContext now(String actor, String address) {
        return new RequestContext(actor, address, System.currentTimeMillis(), "");
    }

    /** The user, if there is one, comes first: the rest is only what its program says of itself. */
    public static String actor(@Nullable String user, String program) {
        return user == null ? program : user + " (" + program + ")";
    }

    /** The user that {@link #actor(String, String)} put first, if any. A user's name has no space in it. */
    public @Nullable String provedUser() {
        int end = actor.indexOf(' ');
        return end > 0 && actor.startsWith(" (", end) ? actor.substring(0, end) : null;
    }

    /** The caller, as the user on whose rights a send token or a proxy group rests. Null without access control. */
    public @Nullable Sponsor sponsor() {
        String user = provedUser();
        if (user == null) {
            return null;
        }
        String host = Address.parse(address).host();
        return new Sponsor(user, AddressRange.parse(host.replaceFirst("%.*", "")));
    }

    public RequestContext because(String why) {
        return new RequestContext(actor, address, timeMs, why, requestId);
    }

    public RequestContext inRequest(String id) {
        return new RequestContext(actor, address, timeMs, reason, id);
    }
}
