package io.sluice.ops.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages from all of a topic's queues.
 *
 * @param nextCursor asks for the next part, which even a short or empty one may have; null after the last
 */
public record FoundMessages(
        List<MessageView> items, @Nullable String nextCursor, List<BrokerError> unreachable)
        implements Paged<MessageView> {}
