package io.sluice.wire.server;

import io.sluice.model.Limits;
import io.sluice.wire.frame.Connection;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Bounds the memory of the large frames that one server is receiving. A connection whose frame does not fit is not read
 * until it does. Smaller frames go first, so peers that announce huge frames delay only each other.
 */
final class ReceiveBufferPool {
    /** A frame up to this size needs no claim, because one read may bring as much. */
    static final int FREE_BYTES = 64 << 10;

    private static final int BYTES = 2 * Limits.MAX_FRAME_BYTES;

    /** The memory reserved for one frame. */
    final class Claim {
        private final Connection connection;
        private final int bytes;
        private boolean granted;

        private Claim(Connection connection, int bytes) {
            this.connection = connection;
            this.bytes = bytes;
        }

        boolean keepsOthersWaiting() {
            return granted && !waiting.isEmpty();
        }

        /** Call it once. */
        void release() {
            if (granted) {
                usedBytes -= bytes;
                admit();
            } else {
                waiting.remove(this);
                connection.resume();
            }
        }

        private void grant() {
            granted = true;
            usedBytes += bytes;
        }
    }

    private final Queue<Claim> waiting = new PriorityQueue<>(Comparator.comparingInt(claim -> claim.bytes));
    private int usedBytes;

    Claim claim(Connection connection, int bytes) {
        Claim claim = new Claim(connection, bytes);
        if (usedBytes + bytes <= BYTES) {
            claim.grant();
        } else {
            connection.hold();
            waiting.add(claim);
        }
        return claim;
    }

    private void admit() {
        for (Claim next = waiting.peek(); next != null && usedBytes + next.bytes <= BYTES; next = waiting.peek()) {
            waiting.remove();
            next.grant();
            next.connection.resume();
        }
    }
}
