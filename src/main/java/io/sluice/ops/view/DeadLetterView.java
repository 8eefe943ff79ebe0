package io.sluice.ops.view;

import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.retry.Copy;
import io.sluice.wire.RetryProperties;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message that a group has given up on.
 *
 * @param id {@code BROKER:NUMBER}
 * @param origin {@code BROKER:QUEUE:OFFSET} of its first delivery
 * @param message whose topic is the one that it was sent to, and whose {@code storedAt} is when it was given up
 */
public record DeadLetterView(
        String id,
        int attempts,
        @Nullable String lastError,
        @Nullable String origin,
        MessageView message) {

    /**
     * @param total on the brokers that answered
     * @param unreachable the brokers that did not
     */
    public record Listing(
            List<DeadLetterView> items, @Nullable String nextCursor, long total, List<String> unreachable)
            implements Paged<DeadLetterView> {}

    /**
     * @param stranded those that were not resent, because their topic has left their broker or is unsubscribed
     * @param passedOver why it did less than was asked
     */
    public record Settled(long count, long stranded, List<String> unreachable, List<Effect> passedOver) {}

    public static DeadLetterView of(
            String broker, @Nullable String topic, StoredMessage letter, MessageView.Encoding encoding) {
        Map<String, String> marks = letter.attributes().properties();
        String sentTo = topic != null ? topic : marks.getOrDefault(RetryProperties.TOPIC, "");
        return new DeadLetterView(
                broker + ":" + letter.offset(),
                letter.attributes().attempts(),
                marks.get(Copy.ERROR),
                marks.get(RetryProperties.ORIGIN),
                MessageView.of(sentTo, broker, 0, letter, encoding));
    }
}
