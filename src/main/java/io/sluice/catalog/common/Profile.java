package io.sluice.catalog.common;

import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Domain;
import io.sluice.model.MessageType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A topic's owners, description and labels, the type of message that it takes, and its cap. */
public record Profile(
        List<String> owners,
        String description,
        Map<String, String> labels,
        MessageType messageType,
        @Nullable Long retentionBytes) {
    public static final int MAX_ENTRIES = 32;
    public static final int MAX_TEXT_LENGTH = 128;

    public static final Descriptor<List<String>> OWNERS = Descriptor.<List<String>>of(
                    "owners", Domain.list(MAX_ENTRIES, MAX_TEXT_LENGTH))
            .byDefault(List.of())
            .describe("Owners", "Who to ask about it, separated by commas.");
    public static final Descriptor<String> DESCRIPTION =
            Descriptor.of("description", Domain.text(1024)).byDefault("").describe("Description", "What it is for.");
    public static final Descriptor<Map<String, String>> LABELS = Descriptor.of(
                    "labels", Domain.pairs(MAX_ENTRIES, MAX_TEXT_LENGTH))
            .byDefault(Map.of())
            .describe("Labels", "Such as application=shop.");
    public static final Descriptor<MessageType> MESSAGE_TYPE = Descriptor.of(
                    "messageType", Domain.<MessageType>choice())
            .byDefault(MessageType.MIXED)
            .describe("Message type", "A mixed topic takes all but lite and priority messages.");

    public static final Descriptor<Long> RETENTION_BYTES = Descriptor.of(
                    "retentionBytes", Domain.size(1 << 20, 1L << 52))
            .whenUnset("None")
            .describe("Size cap", "The most that it keeps on each broker, in the log and the archive, such as 50GiB.");

    public static final Profile NONE = Descriptors.defaults(Profile.class);

    /** Records from 0.1.0 have no type. */
    public Profile {
        messageType = Objects.requireNonNullElse(messageType, MessageType.MIXED);
    }
}
