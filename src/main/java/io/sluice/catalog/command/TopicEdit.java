package io.sluice.catalog.command;

import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import org.jspecify.annotations.Nullable;

/** A change to a topic. A null field stays as it is, or comes from the template for a new topic. */
public record TopicEdit(
        @Nullable Integer readQueues,
        @Nullable Integer writeQueues,
        @Nullable Permission permission,
        Patch<TopicSettings> settings) {
    public static final TopicEdit NONE = ofQueues(null);

    public TopicEdit {
        if (readQueues != null) {
            Queues.checkCount("readQueues", readQueues);
        }
        if (writeQueues != null) {
            Queues.checkCount("writeQueues", writeQueues);
        }
    }

    public static TopicEdit of(Queues queues) {
        return new TopicEdit(queues.readQueues(), queues.writeQueues(), queues.permission(), TopicSettings.UNCHANGED);
    }

    /** For reading and writing. */
    public static TopicEdit ofQueues(@Nullable Integer count) {
        return new TopicEdit(count, count, null, TopicSettings.UNCHANGED);
    }

    public static TopicEdit ofPermission(@Nullable Permission permission) {
        return new TopicEdit(null, null, permission, TopicSettings.UNCHANGED);
    }

    public TopicEdit with(Patch<TopicSettings> others) {
        return new TopicEdit(readQueues, writeQueues, permission, others);
    }

    Queues applyTo(Queues queues) {
        return new Queues(
                readQueues == null ? queues.readQueues() : readQueues,
                writeQueues == null ? queues.writeQueues() : writeQueues,
                permission == null ? queues.permission() : permission);
    }
}
