package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.TopicSettings;
import org.jspecify.annotations.Nullable;

/**
 * The values that a template and a topic both have.
 *
 * @param queues stands for both {@code readQueues} and {@code writeQueues}, unless they are given
 *
 */
public record TemplateChange(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @JsonUnwrapped Patch<TopicSettings> settings,
        @Nullable String reason) {

    public TopicEdit toEdit() {
        return new TopicShare(queues, readQueues, writeQueues, perm, reason)
                .toEdit()
                .with(settings);
    }
}
