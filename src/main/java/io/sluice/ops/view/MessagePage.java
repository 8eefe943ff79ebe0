package io.sluice.ops.view;

import java.util.List;

/**
 * Messages of one queue, in order.
 *
 * @param nextOffset where to go on reading; the end is reached when it is {@code maxOffset}
 */
public record MessagePage(List<MessageView> items, long nextOffset, long minOffset, long maxOffset) {}
