package io.sluice.cluster;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;

/** A call has come to a node that does not serve that broker now. Nothing of it was done, so it can be repeated. */
public final class NotMasterException extends SluiceException {
    public NotMasterException(String message) {
        super(ErrorCode.UNAVAILABLE, message);
    }

    public static NotMasterException of(String broker) {
        return new NotMasterException("The broker " + broker + " cannot be reached.");
    }
}
