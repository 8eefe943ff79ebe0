package io.sluice.admin.body;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.function.Supplier;

/** A refusal that one field, query parameter or header is to blame for. */
public final class BadField extends SluiceException {
    private final String field;

    public BadField(String field, String message) {
        this(field, ErrorCode.INVALID_REQUEST, message);
    }

    private BadField(String field, ErrorCode code, String message) {
        super(code, message);
        this.field = field;
    }

    /** Blames the field for whatever the step refuses. */
    public static <T> T blame(String field, Supplier<T> step) {
        try {
            return step.get();
        } catch (SluiceException e) {
            throw new BadField(field, e.code(), e.getMessage());
        }
    }

    public String field() {
        return field;
    }
}
