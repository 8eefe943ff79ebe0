package io.sluice.ops.view;

import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.common.Versioned;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link User}, without its secrets.
 *
 * @param secretKey only in the answer that made it
 */
public record UserView(
        String name,
        long version,
        User.Role role,
        boolean disabled,
        List<GrantView> grants,
        List<AddressRange> networks,
        boolean hasPassword,
        List<TokenView> tokens,
        @Nullable String secretKey)
        implements Versioned {

    /** One of its API tokens. */
    public record TokenView(long id, String label, Instant expiresAt) {
        public static TokenView of(Token token) {
            return new TokenView(token.id(), token.label(), Instant.ofEpochMilli(token.expiresAtMs()));
        }
    }

    public static UserView of(User user, @Nullable Secret newKey) {
        return new UserView(
                user.name(),
                user.version(),
                user.role(),
                user.disabled(),
                user.grants().stream().map(GrantView::of).toList(),
                user.networks(),
                user.password() != null,
                user.tokens().stream().map(TokenView::of).toList(),
                newKey == null ? null : newKey.text());
    }
}
