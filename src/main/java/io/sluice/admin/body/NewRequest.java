package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.FileRequest;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/** Asks for a topic. {@code messagesPerDay} sizes it, unless the one who approves it does. */
public record NewRequest(
        String name,
        @JsonUnwrapped Patch<Profile> profile,
        long messagesPerDay,
        @Nullable String reason) {

    public FileRequest toCommand(RequestContext requestContext) {
        String checked = BadField.blame("name", () -> Names.checkTopic(name));
        return new FileRequest(checked, profile.applyToDefaults(), messagesPerDay, requestContext);
    }
}
