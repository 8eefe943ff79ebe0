package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.DirectDelivery;
import org.jspecify.annotations.Nullable;

/** A {@link DirectDelivery}, as a client tells it and as a tool is told. */
public record DirectResult(
        boolean order,
        boolean autoCommit,
        @Nullable String consumeResult,
        @Nullable String remark,
        long spentTimeMills) {
    public static DirectResult of(DirectDelivery done) {
        return new DirectResult(done.ordered(), done.autoCommit(), done.outcome(), done.remark(), done.tookMs());
    }

    public DirectDelivery toDelivery() {
        return new DirectDelivery(
                JsonBodies.required(consumeResult, "consumeResult"), remark, spentTimeMills, order, autoCommit);
    }
}
