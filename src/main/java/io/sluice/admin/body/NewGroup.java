package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.command.GroupEdit;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/** Creates a group. */
public record NewGroup(
        String name,
        @JsonUnwrapped GroupEdit values,
        @Nullable String reason) {
    public String checkedName() {
        return BadField.blame("name", () -> Names.checkGroup(name));
    }
}
