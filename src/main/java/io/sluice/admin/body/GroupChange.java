package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.command.GroupEdit;
import org.jspecify.annotations.Nullable;

/**
 * Changes a group.
 *
 * @param version the change is made only if the group is still at it
 */
public record GroupChange(
        @JsonUnwrapped GroupEdit values,
        @Nullable Long version,
        @Nullable String reason) {}
