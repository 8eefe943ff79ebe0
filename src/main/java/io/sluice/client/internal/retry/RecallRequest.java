package io.sluice.client.internal.retry;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Recall;
import io.vertx.core.Future;

/** Recalls a delayed message. */
public final class RecallRequest implements RetryableRequest<Void> {
    private final BrokerLinks links;
    private final String broker;
    private final Recall request;
    private int attemptsSent;

    public RecallRequest(BrokerLinks links, String broker, Recall request) {
        this.links = links;
        this.broker = broker;
        this.request = request;
    }

    @Override
    public Future<Void> attempt() {
        return links.to(broker).compose(link -> {
            attemptsSent++;
            return link.call(Call.RECALL, request);
        });
    }

    /** {@code TOO_LATE} promises that the message is delivered. */
    @Override
    public SluiceException explain(SluiceException reason) {
        return reason.code() == ErrorCode.TOO_LATE && attemptsSent > 1
                ? ErrorCode.TIMED_OUT.exception(
                        "The message came due before its recall was confirmed. It may be delivered.")
                : reason;
    }
}
