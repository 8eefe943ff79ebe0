package io.sluice.model;

import java.util.List;

/**
 * Whether a client can reach its cluster, and if not why.
 *
 * @param problems a sentence for each; empty if, and only if, the state is {@code CONNECTED}
 */
public record ClientHealth(State state, List<String> problems) {
    public enum State {
        /** A name server and every broker answer, and no subscription has failed. */
        CONNECTED,
        /** At least one broker answers, but there is a problem. */
        DEGRADED,
        /** No broker answers. */
        DISCONNECTED,
        CLOSED
    }

    public ClientHealth {
        problems = List.copyOf(problems);
    }

    /** For a readiness check. A degraded client counts as connected, since it still does some of its work. */
    public boolean isConnected() {
        return state == State.CONNECTED || state == State.DEGRADED;
    }
}
