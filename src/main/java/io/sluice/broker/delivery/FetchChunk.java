package io.sluice.broker.delivery;

import io.sluice.wire.OffsetRange;
import java.util.List;

/**
 * What a {@link QueueCursor} has read, until the cursor {@link QueueCursor#advance advances} past it.
 *
 * @param content as the caller encoded it
 * @param nextOffset also past what the filter has passed over
 * @param gaps the offsets on the way whose messages have expired or are damaged
 * @param delayMs until the next message is old enough; 0 if that is not why the read ended
 */
public record FetchChunk<T>(T content, long nextOffset, List<OffsetRange> gaps, long delayMs) {}
