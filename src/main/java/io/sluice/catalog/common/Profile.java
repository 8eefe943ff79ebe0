package io.sluice.catalog.common;

import io.sluice.model.MessageType;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A topic's owners, description and labels, and the type of message that it takes. */
public record Profile(List<String> owners, String description, Map<String, String> labels, MessageType messageType) {
    public static final Profile NONE = new Profile(List.of(), "", Map.of(), MessageType.MIXED);

    /** Records from 0.1.0 have no type. */
    public Profile {
        messageType = Objects.requireNonNullElse(messageType, MessageType.MIXED);
    }

    public Profile withOwners(List<String> others) {
        return new Profile(others, description, labels, messageType);
    }
}
