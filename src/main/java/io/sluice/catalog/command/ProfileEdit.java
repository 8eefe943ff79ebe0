package io.sluice.catalog.command;

import io.sluice.catalog.common.Profile;
import io.sluice.model.MessageType;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A change to a topic's {@link Profile}. A null field stays as it is, and an empty one is cleared. */
public record ProfileEdit(
        @Nullable List<String> owners,
        @Nullable String description,
        @Nullable Map<String, String> labels,
        @Nullable MessageType messageType) {

    public static final ProfileEdit NONE = new ProfileEdit(null, null, null);

    private static final int MAX_DESCRIPTION_LENGTH = 1024;
    public static final int MAX_ENTRIES = 32;
    public static final int MAX_TEXT_LENGTH = 128;

    /** Throws a {@link BadSetting}. */
    public ProfileEdit {
        owners = owners == null ? null : checkedOwners(owners);
        labels = labels == null ? null : checkedLabels(labels);
        BadSetting.checkLength("description", description, MAX_DESCRIPTION_LENGTH);
    }

    public ProfileEdit(
            @Nullable List<String> owners, @Nullable String description, @Nullable Map<String, String> labels) {
        this(owners, description, labels, null);
    }

    public static ProfileEdit of(@Nullable MessageType messageType) {
        return new ProfileEdit(null, null, null, messageType);
    }

    static List<String> checkedOwners(List<String> owners) {
        checkTexts("owners", owners);
        return owners.stream().distinct().toList();
    }

    static Map<String, String> checkedLabels(Map<String, String> labels) {
        checkTexts("labels", labels.keySet());
        checkTexts("labels", labels.values());
        return Collections.unmodifiableMap(new TreeMap<>(labels));
    }

    Profile applyTo(Profile was) {
        return new Profile(
                Objects.requireNonNullElse(owners, was.owners()),
                Objects.requireNonNullElse(description, was.description()),
                Objects.requireNonNullElse(labels, was.labels()),
                Objects.requireNonNullElse(messageType, was.messageType()));
    }

    private static void checkTexts(String field, Collection<String> texts) {
        BadSetting.checkTexts(field, texts, MAX_ENTRIES, MAX_TEXT_LENGTH);
    }
}
