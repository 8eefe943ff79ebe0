package io.sluice.broker.api;

import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Leases single messages. Every protocol's receives and acknowledgements come through here. */
public interface LeaseService {
    /** Leases what there is now. If {@code isWanted} has become false by then, the messages are given back. */
    Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted);

    /** Completes once the outcome is durable. Any client of the group may settle a lease. */
    Future<Settlement.Result> settle(Settlement settlement);

    /** Releases leases whose messages nobody has seen, which costs them no attempt. */
    default void giveBack(ReceiveRequest request, List<MessageLeases.Leased> unseen) {
        List<Long> ids = unseen.stream().map(MessageLeases.Leased::id).toList();
        settle(new Settlement(request.group(), request.topicId(), ids, Settlement.Answer.GIVE_BACK));
    }
}
