package io.sluice.admin.body;

import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.ops.view.GrantView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user to create. Without a {@code secretKey} one is made, which the answer gives. */
public record NewUser(
        String name,
        User.@Nullable Role role,
        @Nullable List<GrantView> grants,
        @Nullable List<AddressRange> networks,
        @Nullable String secretKey,
        @Nullable String reason) {

    public UserChange values() {
        return new UserChange(role, null, grants, networks, secretKey, secretKey == null, reason);
    }
}
