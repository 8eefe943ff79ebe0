package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.Patch;
import org.jspecify.annotations.Nullable;

/**
 * Changes a group.
 *
 * @param version the change is made only if the group is still at it
 */
public record GroupChange(
        @JsonUnwrapped Patch<GroupSettings> values,
        @Nullable Long version,
        @Nullable String reason) {}
