package io.sluice.admin.body;

import io.sluice.catalog.command.ProfileEdit;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.model.MessageType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that a template and a topic both have.
 *
 * @param queues stands for both {@code readQueues} and {@code writeQueues}, unless they are given
 * @param retentionMs 0 goes back to the brokers' own
 * @param owners replace the earlier ones, as {@code labels} do
 */
public record TemplateChange(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable Long retentionMs,
        @Nullable List<String> owners,
        @Nullable String description,
        @Nullable Map<String, String> labels,
        @Nullable MessageType messageType,
        @Nullable String reason) {

    public TopicEdit toEdit() {
        TopicShare share = new TopicShare(queues, readQueues, writeQueues, perm, reason);
        return share.toEdit(retentionMs, new ProfileEdit(owners, description, labels, messageType));
    }
}
