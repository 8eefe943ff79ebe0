package io.sluice.cluster.peer;

import io.sluice.cluster.IncompatibleNodeException;
import java.io.IOException;
import java.util.Arrays;

/** The calls on the catalog's port. The numbers are their ids on the wire, and never change. */
public enum PeerCall {
    STATUS(1),
    SUBMIT(2),
    FOLLOW(3),
    SNAPSHOT(4),
    QUORUM_STATUS(5),
    REQUEST_VOTE(6),
    APPEND_ENTRIES(7),
    INSTALL_SNAPSHOT(8),
    START_ELECTION(9),
    LEASE(10),
    MATCH_LOG(11),
    FETCH_LOG(12),
    READ_LOG(13),
    ENTRIES(14),
    CONFIRM_LOG(15),
    CALL_BACK(16),
    READ_INDEX(17),
    FOLLOW_ARCHIVE(18),
    READ_OBJECT(19);

    /** Answers calls, on many threads at once. What it throws reaches the caller as an {@link IOException}. */
    public interface Handler {
        byte[] answer(PeerCall call, byte[] request) throws IOException;
    }

    private final int id;

    PeerCall(int id) {
        this.id = id;
    }

    public int id() {
        return id;
    }

    public boolean isRaft() {
        return this == REQUEST_VOTE || this == APPEND_ENTRIES || this == INSTALL_SNAPSHOT || this == START_ELECTION;
    }

    static PeerCall of(int id) throws IncompatibleNodeException {
        return Arrays.stream(values())
                .filter(call -> call.id == id)
                .findAny()
                .orElseThrow(() -> IncompatibleNodeException.unknown("call", Integer.toString(id)));
    }
}
