package io.sluice.wire.call;

import io.sluice.wire.Consumption;
import java.util.List;

/**
 * Stores a group's progress. Positions under a token that is no longer current are refused, with {@code NOT_OWNER},
 * and the others are stored all the same.
 */
public record Commit(
        int subscription,
        @MaxItems(Consumption.RETRY_QUEUE + 1) List<Position> positions) implements RecordBody {
    /**
     * Progress in one queue.
     *
     * @param offset the lowest that has not been acknowledged
     * @param release gives the queue back, in answer to a {@link Revoke}
     */
    public record Position(int queue, long token, long offset, boolean release) {}
}
