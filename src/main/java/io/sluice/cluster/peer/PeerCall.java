package io.sluice.cluster.peer;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;

/** What one node can ask another. The numbers travel on the wire. */
public enum PeerCall {
    STATUS(1),
    SUBMIT(2),
    FOLLOW(3),
    SNAPSHOT(4),
    ATTENDANCE(5),
    REQUEST_VOTE(6),
    APPEND_ENTRIES(7),
    INSTALL_SNAPSHOT(8),
    START_ELECTION(9),
    LEASE(10),
    MATCH_LOG(11),
    FETCH_LOG(12),
    READ_LOG(13),
    ENTRIES(14);

    /** Answers calls, on many threads at once. What it throws reaches the caller as an {@link IOException}. */
    public interface Handler {
        byte[] answer(PeerCall call, byte[] request) throws IOException;
    }

    final int number;

    PeerCall(int number) {
        this.number = number;
    }

    static PeerCall of(int number) throws ProtocolException {
        return Arrays.stream(values())
                .filter(call -> call.number == number)
                .findAny()
                .orElseThrow(() -> new ProtocolException("This node does not know call " + number));
    }
}
