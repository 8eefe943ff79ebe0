package io.sluice.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A refusal or failure, with a stable code for programs and a message for people. */
public class SluiceException extends RuntimeException {
    private final ErrorCode code;

    public SluiceException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public SluiceException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Returns {@code failure} itself if it is one of these, and otherwise wraps it as an internal fault. */
    public static SluiceException from(Throwable failure) {
        return failure instanceof SluiceException known
                ? known
                : new SluiceException(ErrorCode.INTERNAL, "Internal error: " + failure, failure);
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
