package io.sluice.ops.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reset did, or would do.
 *
 * @param skipped messages that will not be read
 * @param repeated messages that will be read again
 */
public record ResetView(boolean preview, long skipped, long repeated, List<Move> moves, List<BrokerError> unreachable) {
    /** {@code member} is a broadcast member's name. */
    public record Move(String broker, int queue, @Nullable String member, long from, long to, long endOffset) {}

    public static ResetView of(boolean preview, List<Move> moves, List<BrokerError> unreachable) {
        return new ResetView(
                preview,
                moves.stream()
                        .mapToLong(move -> Math.max(0, move.to() - move.from()))
                        .sum(),
                moves.stream()
                        .mapToLong(move -> Math.max(0, move.from() - move.to()))
                        .sum(),
                moves,
                unreachable);
    }
}
