package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.FileRequest;
import io.sluice.catalog.command.ProfileEdit;
import io.sluice.model.Names;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks for a topic. {@code messagesPerDay} sizes it, unless the one who approves it does. */
public record NewRequest(
        String name,
        List<String> owners,
        long messagesPerDay,
        @Nullable String description,
        @Nullable Map<String, String> labels,
        @Nullable String reason) {

    public FileRequest toCommand(RequestContext requestContext) {
        String checked = BadField.blame("name", () -> Names.checkTopic(name));
        return new FileRequest(checked, new ProfileEdit(owners, description, labels), messagesPerDay, requestContext);
    }
}
