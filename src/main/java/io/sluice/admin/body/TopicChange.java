package io.sluice.admin.body;

import io.sluice.catalog.command.TopicEdit;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic. What is left out stays as it is.
 *
 * @param queues stands for both {@code readQueues} and {@code writeQueues}, unless they are given
 * @param retentionMs 0 goes back to the brokers' own
 */
public record TopicChange(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable Long retentionMs,
        @Nullable String reason) {
    public TopicEdit toEdit() {
        Integer both = checked("queues", queues);
        Integer bits = perm;
        return new TopicEdit(
                readQueues == null ? both : checked("readQueues", readQueues),
                writeQueues == null ? both : checked("writeQueues", writeQueues),
                bits == null ? null : BadField.blame("perm", () -> Permission.ofBits(bits)),
                retentionMs);
    }

    private static @Nullable Integer checked(String field, @Nullable Integer count) {
        if (count == null) {
            return null;
        }
        return BadField.blame(field, () -> {
            Queues.checkCount(field, count);
            return count;
        });
    }
}
