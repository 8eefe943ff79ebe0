package io.sluice.broker.operate;

import io.sluice.broker.api.StoredMessage;
import io.sluice.wire.OffsetRange;
import java.util.List;

/**
 * Messages of one queue, in order.
 *
 * @param nextOffset where to go on reading; it moves past damaged messages too
 */
public record QueueSlice(List<StoredMessage> messages, long nextOffset, OffsetRange range) {}
