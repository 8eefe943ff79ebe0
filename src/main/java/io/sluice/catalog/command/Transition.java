package io.sluice.catalog.command;

import io.sluice.catalog.Change;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;

/** What a command decided. */
public sealed interface Transition {
    record Applied(Change change) implements Transition {}

    /** The catalog is already as the command wants it. */
    record Unchanged() implements Transition {}

    record Refused(ErrorCode code, String reason) implements Transition {
        public static Refused noSuchTopic(String name) {
            return new Refused(ErrorCode.NO_SUCH_TOPIC, "There is no topic " + Text.quote(name) + ".");
        }

        public static Refused noSuchNode(String name) {
            return new Refused(ErrorCode.NO_SUCH_NODE, "The cluster has no node " + Text.quote(name) + ".");
        }

        static Refused of(SluiceException refusal) {
            return new Refused(refusal.code(), refusal.getMessage());
        }

        public SluiceException toException() {
            return new SluiceException(code, reason);
        }
    }
}
