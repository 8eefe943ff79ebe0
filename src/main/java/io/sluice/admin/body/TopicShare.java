package io.sluice.admin.body;

import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/** A topic's queues on one broker. The fields are those of a {@link TemplateChange}. */
public record TopicShare(
        @Nullable Integer queues,
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Integer perm,
        @Nullable String reason) {

    public static TopicShare of(@Nullable Integer queues, @Nullable String reason) {
        return new TopicShare(queues, null, null, null, reason);
    }

    public TopicEdit toEdit() {

        Integer both = checked("queues", queues);
        Integer bits = perm;
        return new TopicEdit(
                readQueues == null ? both : checked("readQueues", readQueues),
                writeQueues == null ? both : checked("writeQueues", writeQueues),
                bits == null ? null : BadField.blame("perm", () -> Permission.ofBits(bits)),
                TopicSettings.UNCHANGED);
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
