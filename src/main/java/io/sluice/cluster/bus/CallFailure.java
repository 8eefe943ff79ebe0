package io.sluice.cluster.bus;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;

/** A call's failure, as it travels to the caller. {@code outcome} is null unless the call was a send. */
record CallFailure(ErrorCode code, String message, SendFailure.@Nullable Outcome outcome) {
    static CallFailure of(Throwable failure) {
        SluiceException refusal = SluiceException.from(failure);
        return refusal instanceof SendFailure send
                ? new CallFailure(send.code(), send.reason(), send.outcome())
                : new CallFailure(refusal.code(), refusal.getMessage(), null);
    }

    SluiceException toException() {
        return outcome == null ? new SluiceException(code, message) : new SendFailure(outcome, code, message);
    }
}
