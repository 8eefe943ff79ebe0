package io.sluice.broker.group;

import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.ErrorCode;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Whether a member may read, and if not, why. */
public enum MemberState {
    ACTIVE(""),
    STANDBY("has as many active members as its maxMembers allows, so this one stands by"),
    DENIED("does not admit this address: see its allow and deny lists"),
    EVICTED("has had this member evicted by an operator, for a while"),
    /** A client in a group that is in proxy mode, or the proxy in one that is not. */
    WRONG_MODE("is in proxy mode: brokers post its messages to its URL, and give none to clients");

    private final String reason;

    MemberState(String reason) {
        this.reason = reason;
    }

    static MemberState of(Group group, String id, @Nullable InetSocketAddress address, long nowMs) {
        if ((group.mode() == GroupSettings.Mode.PROXY) != (address == null)) {
            return WRONG_MODE;
        }
        if (address != null && !group.settings().admits(address.getAddress())) {
            return DENIED;
        }
        Long untilMs = group.orders().evictedUntilMs().get(id);
        return untilMs != null && untilMs > nowMs ? EVICTED : ACTIVE;
    }

    /** Throws unless this is {@link #ACTIVE}. */
    public void check(Group group) {
        if (this != ACTIVE) {
            throw ErrorCode.NOT_READABLE.exception("The group '%s' %s.".formatted(group.name(), reason));
        }
    }
}
