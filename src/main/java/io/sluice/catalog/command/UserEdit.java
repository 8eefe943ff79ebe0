package io.sluice.catalog.command;

import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.BadSetting;
import io.sluice.model.Names;
import io.sluice.model.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values for a {@link User}. A null field stays as it is. */
public record UserEdit(
        User.@Nullable Role role,
        @Nullable List<Grant> grants,
        @Nullable List<AddressRange> networks,
        @Nullable Secret secretKey,
        @Nullable Secret password,
        @Nullable Boolean disabled) {

    static final int MAX_GRANTS = 1000;
    static final int MAX_NETWORKS = 64;

    /** RocketMQ asks for no more, and its users bring theirs along. */
    static final int MIN_KEY_LENGTH = 7;

    static final int MAX_KEY_LENGTH = 256;

    public UserEdit {
        if (grants != null) {
            BadSetting.checkRange("grants", grants.size(), 0, MAX_GRANTS);
            grants.forEach(UserEdit::check);
        }
        if (networks != null) {
            BadSetting.checkRange("networks", networks.size(), 0, MAX_NETWORKS);
        }
        if (secretKey != null
                && (secretKey.text().length() < MIN_KEY_LENGTH
                        || secretKey.text().length() > MAX_KEY_LENGTH)) {
            throw new BadSetting(
                    "secretKey", "must have %s to %s characters.".formatted(MIN_KEY_LENGTH, MAX_KEY_LENGTH));
        }
    }

    public UserEdit(
            User.@Nullable Role role,
            @Nullable List<Grant> grants,
            @Nullable List<AddressRange> networks,
            @Nullable Secret secretKey,
            @Nullable Secret password) {
        this(role, grants, networks, secretKey, password, null);
    }

    User applyTo(User was, long version) {
        return new User(
                was.name(),
                version,
                was.createdIndex(),
                Objects.requireNonNullElse(role, was.role()),
                Objects.requireNonNullElse(grants, was.grants()),
                Objects.requireNonNullElse(networks, was.networks()),
                Objects.requireNonNullElse(secretKey, was.secretKey()),
                password != null ? password : was.password(),
                was.tokens(),
                Objects.requireNonNullElse(disabled, was.disabled()));
    }

    private static void check(Grant grant) {
        boolean onTopics = grant.on() == Grant.Kind.TOPIC;
        BadSetting.parse("grants", grant.pattern().replace('*', 'x'), onTopics ? Names::checkTopic : Names::checkGroup);
        BadSetting.checkRange("networks", grant.networks().size(), 0, MAX_NETWORKS);
        if (grant.rights().isEmpty()) {
            throw new BadSetting("grants", "has one without rights, for " + Text.quote(grant.pattern()) + ".");
        }
        if (!onTopics && grant.rights().contains(Right.PUBLISH)) {
            throw new BadSetting("grants", "has 'publish' for a group, but that right applies only to topics.");
        }
    }
}
