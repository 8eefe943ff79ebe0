package io.sluice.catalog.command;

import io.sluice.model.Permission;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/**
 * A change to a topic. A null field stays as it is, or comes from the template for a new topic.
 *
 * @param retentionMs {@link #BROKER_RETENTION} goes back to the brokers' own
 */
public record TopicEdit(
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Permission permission,
        @Nullable Long retentionMs,
        ProfileEdit profile) {

    public static final long BROKER_RETENTION = 0;
    public static final TopicEdit NONE = new TopicEdit(null, null, null, null);

    public TopicEdit {
        if (readQueues != null) {
            Queues.checkCount("readQueues", readQueues);
        }
        if (writeQueues != null) {
            Queues.checkCount("writeQueues", writeQueues);
        }
    }

    public TopicEdit(
            @Nullable Integer readQueues,
            @Nullable Integer writeQueues,
            @Nullable Permission permission,
            @Nullable Long retentionMs) {
        this(readQueues, writeQueues, permission, retentionMs, ProfileEdit.NONE);
    }

    public static TopicEdit of(Queues queues) {
        return new TopicEdit(queues.readQueues(), queues.writeQueues(), queues.permission(), null);
    }

    Queues applyTo(Queues queues) {
        return new Queues(
                readQueues == null ? queues.readQueues() : readQueues,
                writeQueues == null ? queues.writeQueues() : writeQueues,
                permission == null ? queues.permission() : permission);
    }

    @Nullable
    Long applyToRetention(@Nullable Long currentMs) {
        if (retentionMs == null) {
            return currentMs;
        }
        return retentionMs == BROKER_RETENTION ? null : retentionMs;
    }
}
