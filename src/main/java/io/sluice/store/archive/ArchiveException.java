package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The archive cannot give or take something. Its message is a sentence for operators. */
public final class ArchiveException extends IOException {
    private final boolean isMissing;

    private ArchiveException(String message, @Nullable Throwable cause, boolean isMissing) {
        super(message, cause);
        this.isMissing = isMissing;
    }

    static ArchiveException failed(String location, String verb, Throwable cause) {
        String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return new ArchiveException(
                "The archive at %s cannot be %s: %s".formatted(location, verb, reason), cause, false);
    }

    static ArchiveException missing(String location, ObjectName name) {
        return new ArchiveException(
                "The archive at %s lacks the object %s. Check archiveUrl, or put the object back."
                        .formatted(location, name.key()),
                null,
                true);
    }

    static ArchiveException damaged(String location, ObjectName name, Throwable cause) {
        return new ArchiveException(
                "The index of the object %s in the archive at %s is damaged beyond repair."
                        .formatted(name.key(), location),
                cause,
                true);
    }

    static ArchiveException damagedIndex(String location, long topicId, Throwable cause) {
        return new ArchiveException(
                "An index of the topic with id %s in the archive at %s is damaged beyond repair."
                        .formatted(topicId, location),
                cause,
                true);
    }

    /** Whether just one object is at fault, and the others may be there. */
    public boolean concernsOneObject() {
        return isMissing;
    }
}
