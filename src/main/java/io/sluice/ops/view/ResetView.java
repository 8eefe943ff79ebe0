package io.sluice.ops.view;

import io.sluice.broker.group.Resets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reset did, or would do. It counts the messages in the queues, whether or not the group's filter accepts them.
 *
 * @param skipped messages that will not be read
 * @param repeated messages that have been delivered, and will be again
 * @param bounds of a preview, for the real call to carry
 */
public record ResetView(
        boolean preview,
        long skipped,
        long repeated,
        List<Move> moves,
        List<BrokerError> unreachable,
        @Nullable String bounds) {
    /** {@code member} is a broadcast member's name. */
    public record Move(
            String broker,
            int queue,
            @Nullable String member,
            long from,
            long to,
            long endOffset,
            long skipped,
            long repeated) {
        public static Move of(String broker, Resets.Move move) {
            return new Move(
                    broker,
                    move.queue(),
                    move.member(),
                    move.from(),
                    move.to(),
                    move.endOffset(),
                    move.skipped(),
                    move.repeated());
        }

        public Move notMade() {
            return new Move(broker, queue, member, from, from, endOffset, 0, 0);
        }
    }

    /** It is a preview if it has bounds. */
    public static ResetView of(List<Move> moves, List<BrokerError> unreachable, @Nullable String bounds) {
        return new ResetView(
                bounds != null,
                moves.stream().mapToLong(Move::skipped).sum(),
                moves.stream().mapToLong(Move::repeated).sum(),
                moves,
                unreachable,
                bounds);
    }
}
