package io.sluice.admin.body;

import io.sluice.catalog.command.TopicEdit;
import io.sluice.model.Names;
import org.jspecify.annotations.Nullable;

/** Creates a topic. The fields are those of a {@link TopicChange}, and what is left out comes from the template. */
public record NewTopic(
        @Nullable String name,
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable Long retentionMs,
        @Nullable String reason) {
    public String checkedName() {
        String given = name;
        if (given == null) {
            throw new BadField("name", "'name' is missing.");
        }
        return BadField.blame("name", () -> Names.checkTopic(given));
    }

    public TopicEdit toEdit() {
        return new TopicChange(queues, readQueues, writeQueues, perm, retentionMs, reason).toEdit();
    }
}
