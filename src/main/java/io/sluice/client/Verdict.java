package io.sluice.client;

/** A producer's answer to a {@link TransactionCheck}: the outcome of the transaction. */
public enum Verdict {
    COMMIT,
    ROLL_BACK,
    /** The work may still be going on. The broker asks again later, as long as it has checks left. */
    UNKNOWN
}
