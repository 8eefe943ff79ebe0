package io.sluice.store.log;

import io.sluice.store.state.LogState;

/**
 * The bytes that the log must still write for the messages that it has accepted.
 *
 * @param toDeliverBytes timers are written again when they fire, and transactions when they commit
 * @param toKeepBytes of timers, transactions and held messages, which retention copies out of a segment to delete it
 */
record Commitments(long toDeliverBytes, long toKeepBytes) {
    static final Commitments NONE = new Commitments(0, 0);

    /** A batch's rows in an index file, with its first few keys. The reserve covers any more. */
    private static final int INDEX_BYTES = 100;

    static Commitments of(LogState state) {
        return ofTimers(state.timers().pending(), state.timers().pendingBytes())
                .plus(ofTransactions(
                        state.transactions().count(), state.transactions().bytes()))
                .plus(ofHeld(state.held().bytes()));
    }

    static Commitments ofTimers(long count, long bytes) {
        return new Commitments(bytes + count * INDEX_BYTES, bytes);
    }

    /** One with a delay is written twice more: as a timer, and as a batch. */
    static Commitments ofTransactions(long count, long bytes) {
        return new Commitments(2 * (bytes + count * INDEX_BYTES), bytes);
    }

    static Commitments ofHeld(long bytes) {
        return new Commitments(0, bytes);
    }

    Commitments plus(Commitments more) {
        return new Commitments(toDeliverBytes + more.toDeliverBytes, toKeepBytes + more.toKeepBytes);
    }

    /** The free space that they need. Retention copies one segment at a time, and then has that space back. */
    long bytes(int segmentBytes) {
        return toDeliverBytes + Math.min(toKeepBytes, segmentBytes);
    }
}
