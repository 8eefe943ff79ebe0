package io.sluice.cluster.bus;

import io.sluice.cluster.NotMasterException;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;

/** A call's failure, as it travels to the caller. {@code outcome} is null unless the call was a send. */
record CallFailure(ErrorCode code, String message, SendFailure.@Nullable Outcome outcome, boolean notMaster) {
    static CallFailure of(Throwable failure) {
        SluiceException refusal = SluiceException.from(failure);
        return refusal instanceof SendFailure send
                ? new CallFailure(send.code(), send.reason(), send.outcome(), false)
                : new CallFailure(refusal.code(), refusal.getMessage(), null, refusal instanceof NotMasterException);
    }

    SluiceException toException() {
        if (notMaster) {
            return new NotMasterException(message);
        }
        return outcome == null ? new SluiceException(code, message) : new SendFailure(outcome, code, message);
    }
}
