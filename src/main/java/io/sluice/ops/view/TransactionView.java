package io.sluice.ops.view;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pending transaction, whose half message is neither committed nor rolled back.
 *
 * @param id {@code BROKER:HEX}
 * @param group of its producers, of which {@code producers} are connected to its broker
 * @param messageId cut short after 128 characters, as is {@code key}
 * @param stuck whether its checks are used up, or would be by now if there had been a producer to ask
 * @param message only when one transaction is shown
 */
public record TransactionView(
        String id,
        String group,
        String topic,
        String messageId,
        @Nullable String key,
        Instant preparedAt,
        int checks,
        @Nullable Instant checkedAt,
        int producers,
        boolean stuck,
        @Nullable MessageView message) {

    /** {@code total} are on the brokers that answered. */
    public record Listing(
            List<TransactionView> items, @Nullable String nextCursor, long total, List<BrokerError> unreachable)
            implements Paged<TransactionView> {}

    /** {@code passedOver} says why it did less than was asked, as for those that were decided first. */
    public record Settled(long count, List<BrokerError> unreachable, List<Effect> passedOver) {}
}
