package io.sluice.catalog.command;

import io.sluice.catalog.Change;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;

/** The result of a command: a change, no change, or a refusal. */
public sealed interface Transition {
    /** With a refusal, the change is only the record of having refused, and the caller is told so. */
    record Applied(Change change, @Nullable Refused refusal) implements Transition {
        public Applied(Change change) {
            this(change, null);
        }
    }

    /** The catalog is already as the command wants it. */
    record Unchanged() implements Transition {}

    /** {@code field} is the one to blame, if there is one. */
    record Refused(ErrorCode code, String reason, @Nullable String field) implements Transition {
        public Refused(ErrorCode code, String reason) {
            this(code, reason, null);
        }

        public static Refused of(SluiceException refusal) {
            String field = refusal instanceof BadSetting bad ? bad.field() : null;
            return new Refused(refusal.code(), refusal.getMessage(), field);
        }

        public SluiceException toException() {
            return field == null ? new SluiceException(code, reason) : new BadSetting(code, reason, field);
        }
    }
}
