package io.sluice.admin.body;

import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.ProfileEdit;
import io.sluice.catalog.command.TopicEdit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic. What is left out stays as it is.
 *
 * @param queues stands for both {@code readQueues} and {@code writeQueues}, unless they are given
 * @param retentionMs 0 goes back to the brokers' own
 * @param brokers with the three fields after it, as in {@link Placing}
 * @param owners replace those that it had, as {@code labels} do
 */
public record TopicChange(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable Long retentionMs,
        @Nullable List<String> brokers,
        @Nullable String cluster,
        @Nullable Integer totalQueues,
        @Nullable Long messagesPerDay,
        @Nullable List<String> owners,
        @Nullable String description,
        @Nullable Map<String, String> labels,
        @Nullable String reason) {
    public TopicEdit toEdit() {
        TopicShare share = new TopicShare(queues, readQueues, writeQueues, perm, reason);
        return share.toEdit(retentionMs, new ProfileEdit(owners, description, labels));
    }

    public Placing toPlacing() {
        List<String> named = BadField.brokers("brokers", brokers);
        return BadField.blame(
                totalQueues == null ? "messagesPerDay" : "totalQueues",
                () -> new Placing(named, cluster, totalQueues, messagesPerDay));
    }
}
