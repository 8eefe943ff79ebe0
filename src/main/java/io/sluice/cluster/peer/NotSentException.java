package io.sluice.cluster.peer;

import java.io.IOException;

/** A call that certainly did not reach the other node. */
public final class NotSentException extends IOException {
    NotSentException(String message, Throwable cause) {
        super(message, cause);
    }
}
