package io.sluice.admin.body;

import io.sluice.catalog.command.ProfileEdit;
import io.sluice.catalog.command.TopicEdit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All of a template but its name, as in a {@link TopicChange}. Queues that are left out are as in {@code TBW102}. */
public record TemplateChange(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable Long retentionMs,
        @Nullable List<String> owners,
        @Nullable String description,
        @Nullable Map<String, String> labels,
        @Nullable String reason) {

    public TopicEdit toEdit() {
        TopicShare share = new TopicShare(queues, readQueues, writeQueues, perm, reason);
        return share.toEdit(retentionMs, new ProfileEdit(owners, description, labels));
    }
}
