package io.sluice.ops.view;

import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.common.AddressRange;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Grant}, in requests as in answers. */
public record GrantView(
        Grant.Kind on,
        String pattern,
        List<Right> rights,
        @Nullable List<AddressRange> networks,
        @Nullable Boolean deny) {

    public static GrantView of(Grant grant) {
        return new GrantView(
                grant.on(),
                grant.pattern(),
                grant.rights(),
                grant.networks().isEmpty() ? null : grant.networks(),
                grant.deny() ? true : null);
    }

    public Grant toGrant() {
        return new Grant(
                on, pattern, rights, Objects.requireNonNullElse(networks, List.of()), Boolean.TRUE.equals(deny));
    }
}
