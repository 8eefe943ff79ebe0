package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.Patch;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/** Creates a group. */
public record NewGroup(
        String name,
        @JsonUnwrapped Patch<GroupSettings> values,
        @Nullable String reason) {
    public String checkedName() {
        return BadField.blame("name", () -> Names.checkGroup(name));
    }
}
