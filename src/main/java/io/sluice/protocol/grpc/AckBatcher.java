package io.sluice.protocol.grpc;

import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The SDKs acknowledge one message a call. Those that one turn of the event loop reads go to their broker together. */
final class AckBatcher {
    private record Gathered(Set<Long> leases, Promise<Settlement.Result> result) {}

    private final GrpcClient client;
    private final Map<LeaseRenewer.Source, Gathered> gathered = new HashMap<>();

    AckBatcher(GrpcClient client) {
        this.client = client;
    }

    /** The result may name other leases too. */
    Future<Settlement.Result> acknowledge(LeaseRenewer.Source source, long lease) {
        if (gathered.isEmpty()) {
            client.context().runOnContext(later -> flush());
        }
        Gathered batch = gathered.computeIfAbsent(source, first -> new Gathered(new HashSet<>(), Promise.promise()));
        batch.leases().add(lease);
        return batch.result().future();
    }

    void flush() {
        Map<LeaseRenewer.Source, Gathered> due = Map.copyOf(gathered);
        gathered.clear();
        due.forEach((source, batch) -> client.renewer()
                .settle(source, List.copyOf(batch.leases()), Settlement.Answer.ACK)
                .onComplete(batch.result()));
    }
}
