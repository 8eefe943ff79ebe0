package io.sluice.catalog.access;

import io.sluice.catalog.common.Edits;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The catalog's part that says who may do what. It is immutable. */
public record Access(
        PSortedMap<String, User> users, PSortedMap<String, SendToken> sendTokens, PSortedMap<String, Quota> quotas) {

    public static final Access NONE = new Access(TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    /** A change to it, as it is stored. A null field stays as it is. */
    public record Difference(
            @Nullable Edits<User> users,
            @Nullable Edits<SendToken> sendTokens,
            @Nullable Edits<Quota> quotas) {}

    public Access with(@Nullable Difference by) {
        return by == null
                ? this
                : new Access(
                        Edits.applied(users, by.users(), User::name),
                        Edits.applied(sendTokens, by.sendTokens(), SendToken::topic),
                        Edits.applied(quotas, by.quotas(), Quota::name));
    }

    /** Null if they are the same. */
    public @Nullable Difference since(Access older) {
        return equals(older)
                ? null
                : new Difference(
                        Edits.between(older.users, users),
                        Edits.between(older.sendTokens, sendTokens),
                        Edits.between(older.quotas, quotas));
    }

    public long admins() {
        return users.values().stream().filter(User::isActiveAdmin).count();
    }
}
