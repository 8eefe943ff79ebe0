package io.sluice.wire.call;

import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import java.util.List;

/**
 * Stores a group's progress. Positions under a token that is no longer current are refused, with {@code NOT_OWNER},
 * and the others are stored all the same.
 */
public record Commit(
        int subscription,
        @MaxItems(Consumption.RETRY_QUEUE + 1) List<QueueCommit> positions) implements RecordBody {}
