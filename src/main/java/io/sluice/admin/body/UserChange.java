package io.sluice.admin.body;

import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.common.AddressRange;
import io.sluice.ops.view.GrantView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values for a user. What is left out stays as it is.
 *
 * @param secretKey one that the user has already, such as from RocketMQ
 * @param newSecretKey has one made, which the answer gives
 */
public record UserChange(
        User.@Nullable Role role,
        @Nullable Boolean disabled,
        @Nullable List<GrantView> grants,
        @Nullable List<AddressRange> networks,
        @Nullable String secretKey,
        @Nullable Boolean newSecretKey,
        @Nullable String reason) {

    /** Null if none is to be made. */
    public @Nullable Secret makeKey() {
        if (secretKey != null && Boolean.TRUE.equals(newSecretKey)) {
            throw new BadField("newSecretKey", "Give at most one of 'secretKey' and 'newSecretKey'.");
        }
        return Boolean.TRUE.equals(newSecretKey) ? Secret.random() : null;
    }

    public UserEdit toEdit(@Nullable Secret madeKey) {
        return new UserEdit(
                role,
                grants == null ? null : grants.stream().map(GrantView::toGrant).toList(),
                networks,
                secretKey == null ? madeKey : new Secret(secretKey),
                null,
                disabled);
    }
}
