package io.sluice.model;

/** A send that was not acknowledged. It always says whether the message may have been stored all the same. */
public final class SendFailure extends SluiceException {
    /** What is known of the message. */
    public enum Outcome {
        /** No consumer will ever see it, so sending it again cannot make a duplicate. */
        NOT_STORED("Not stored: "),
        /** It may have been stored, or may yet be. */
        UNKNOWN("Outcome unknown: ");

        private final String prefix;

        Outcome(String prefix) {
            this.prefix = prefix;
        }
    }

    private final Outcome outcome;
    private final String reason;

    public SendFailure(Outcome outcome, ErrorCode code, String reason) {
        super(code, outcome.prefix + reason);
        this.outcome = outcome;
        this.reason = reason;
    }

    public static SendFailure notStored(ErrorCode code, String reason) {
        return new SendFailure(Outcome.NOT_STORED, code, reason);
    }

    /** For a refusal that came before any attempt to store. One that already has an outcome keeps it. */
    public static SendFailure notStored(SluiceException refusal) {
        return refusal instanceof SendFailure failure ? failure : notStored(refusal.code(), refusal.getMessage());
    }

    public static SendFailure unknown(ErrorCode code, String reason) {
        return new SendFailure(Outcome.UNKNOWN, code, reason);
    }

    public Outcome outcome() {
        return outcome;
    }

    /** The message, without the outcome that it begins with. */
    public String reason() {
        return reason;
    }
}
