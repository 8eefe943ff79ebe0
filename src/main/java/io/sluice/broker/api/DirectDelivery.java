package io.sluice.broker.api;

import org.jspecify.annotations.Nullable;

/**
 * What a consumer's handler made of a message that an operator gave it, outside of its queue's order.
 *
 * @param outcome in the words of its library
 */
public record DirectDelivery(
        String outcome, @Nullable String remark, long tookMs, boolean ordered, boolean autoCommit) {}
