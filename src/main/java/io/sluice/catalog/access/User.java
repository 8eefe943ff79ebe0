package io.sluice.catalog.access;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Versioned;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A person or an application. Its name is its access key.
 *
 * @param createdIndex of the change that made it, which tells it from an earlier user of its name; 0 if not stored
 * @param networks that it may come from; all, if there are none
 * @param secretKey as it is, because RocketMQ's signatures can be checked in no other way
 * @param password a slow hash; null if it cannot log in to the console
 * @param disabled it keeps all that it has, and may do nothing
 */
public record User(
        String name,
        long version,
        long createdIndex,
        Role role,
        List<Grant> grants,
        List<AddressRange> networks,
        Secret secretKey,
        @Nullable Secret password,
        List<Token> tokens,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean disabled)
        implements Versioned {

    /** What a user may do beside its grants. */
    public enum Role {
        /** Sees what exists, and manages what it owns. */
        MEMBER,
        /** Sees everything but messages, and changes nothing. */
        VIEWER,
        ADMIN
    }

    public boolean isActiveAdmin() {
        return role == Role.ADMIN && !disabled;
    }

    public User withTokens(long nextVersion, List<Token> next) {
        return new User(name, nextVersion, createdIndex, role, grants, networks, secretKey, password, next, disabled);
    }

    /** As the audit log may have it. */
    public User withoutSecrets() {
        List<Token> hidden = tokens.stream()
                .map(token -> new Token(token.id(), token.label(), Secret.HIDDEN, token.expiresAtMs()))
                .toList();
        return new User(
                name,
                version,
                createdIndex,
                role,
                grants,
                networks,
                Secret.HIDDEN,
                password == null ? null : Secret.HIDDEN,
                hidden,
                disabled);
    }
}
