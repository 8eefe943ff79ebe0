package io.sluice.client.internal.transaction;

import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.RetryableRequest;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Decide;
import io.sluice.wire.call.Decided;
import io.sluice.wire.call.RecordBody;
import io.vertx.core.Future;

/** Commits or rolls back a transaction. It fails if the transaction already has the opposite outcome. */
public record DecideRequest(BrokerLinks links, PreparedMessage prepared, boolean commit)
        implements RetryableRequest<Decided> {
    @Override
    public Future<Decided> attempt() {
        return links.to(prepared.broker())
                .compose(link -> link.call(
                        Call.DECIDE,
                        new Decide(prepared.id(), prepared.group(), commit),
                        RecordBody.reader(Decided.class)))
                .map(this::check);
    }

    /** An unconfirmed commit has an unknown outcome, since a check can still commit the transaction. */
    @Override
    public SluiceException explain(SluiceException reason) {
        if (!commit) {
            return reason;
        }
        return reason.code() == ErrorCode.TOO_LATE
                ? SendFailure.notStored(reason)
                : SendFailure.unknown(reason.code(), "The commit was not confirmed. " + reason.getMessage());
    }

    private Decided check(Decided decided) {
        if (decided.committed() != commit) {
            throw ErrorCode.TOO_LATE.exception(
                    "The transaction has been " + (commit ? "rolled back" : "committed") + " already.");
        }
        return decided;
    }
}
