package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.Names;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a caller has a permission. It is a pure function, and denies whatever it does not allow. */
final class Policy {
    private static final String REPLY_SUFFIX = "_REPLY_TOPIC";

    private Policy() {}

    static boolean allows(Catalog now, Caller caller, InetAddress from, RequiredPermission permission) {
        String ownTopic = caller.topic();
        if (ownTopic != null) {
            return permission == RequiredPermission.Rank.KNOWN
                    || permission.equals(RequiredPermission.topic(Right.PUBLISH, ownTopic))
                    || isSideSend(now, permission);
        }
        return allows(now, caller.name(), from, permission);
    }

    /** Whether the sponsor still has these permissions. No sponsor means that the cluster's operator set it up. */
    static boolean stillAllows(Catalog now, @Nullable Sponsor sponsor, List<RequiredPermission> permissions) {
        return sponsor == null
                || permissions.stream()
                        .allMatch(permission ->
                                allows(now, sponsor.user(), sponsor.from().network(), permission));
    }

    private static boolean allows(Catalog now, String name, InetAddress from, RequiredPermission permission) {
        User user = now.access().users().get(name);
        if (user == null || user.disabled() || !AddressRange.admit(user.networks(), from)) {
            return false;
        }
        if (user.role() == User.Role.ADMIN) {
            return true;
        }
        if (permission instanceof RequiredPermission.CopiesOf copies) {
            return copies.parts(now).stream().allMatch(part -> allows(now, name, from, part));
        }
        if (permission instanceof RequiredPermission.On on) {
            boolean onlyReads = on.right() == Right.CONSUME && on.kind() == Grant.Kind.TOPIC;
            return user.role() == User.Role.VIEWER
                    ? onlyReads && holds(now, user, from, on)
                    : holds(now, user, from, on) || isSideSend(now, permission);
        }
        return switch ((RequiredPermission.Rank) permission) {
            case KNOWN, USER -> true;
            case MEMBER -> user.role() == User.Role.MEMBER;
            case VIEWER -> user.role() == User.Role.VIEWER;
            case ADMIN -> false;
        };
    }

    /** A pattern gives nothing on the system's topics, which hold what all teams sent. They must be named. */
    private static boolean holds(Catalog now, User user, InetAddress from, RequiredPermission.On permission) {
        Topic topic = permission.kind() == Grant.Kind.TOPIC ? now.findTopic(permission.name()) : null;
        boolean mustBeNamed = topic != null && topic.origin() == Topic.Origin.SYSTEM;
        boolean granted = false;
        for (Grant grant : user.grants()) {
            if (grant.covers(permission.kind(), permission.name(), from)) {
                boolean hasRight = grant.rights().contains(permission.right());
                if (grant.deny() && hasRight) {
                    return false;
                }
                granted |= !grant.deny()
                        && (hasRight || grant.rights().contains(Right.ADMINISTER))
                        && (!mustBeNamed || grant.pattern().equals(permission.name()));
            }
        }
        return granted || owners(now, permission, topic).contains(user.name());
    }

    private static List<String> owners(Catalog now, RequiredPermission.On permission, @Nullable Topic topic) {
        if (topic != null) {
            return topic.profile().owners();
        }
        Group group = permission.kind() == Grant.Kind.GROUP ? now.findGroup(permission.name()) : null;
        return group == null ? List.of() : group.settings().owners();
    }

    /** Clients send traces and replies automatically, so those topics need no grant. */
    private static boolean isSideSend(Catalog now, RequiredPermission permission) {
        if (!(permission instanceof RequiredPermission.On on) || on.right() != Right.PUBLISH) {
            return false;
        }
        Topic topic = now.findTopic(on.name());
        return topic != null
                && topic.origin() == Topic.Origin.SYSTEM
                && (on.name().equals(Names.TRACES) || on.name().endsWith(REPLY_SUFFIX));
    }
}
