package io.sluice.ops;

import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Page;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Gathers what needs an operator now: first the cluster's alerts, then each broker's, then the groups'. */
public record AlertOps(NodeOps nodes, BrokerOps brokers, GroupAlerts groups) {

    public Future<Page<Alert>> list(Paging paging) {
        long skipped = paging.numberOr(0);
        List<Future<List<Alert>>> asked = new ArrayList<>(List.of(nodes.alerts()));
        asked.addAll(brokers.alerts());
        asked.add(groups.list());
        return Future.all(asked).map(all -> {
            Stream<Alert> rest = all.<List<Alert>>list().stream().flatMap(List::stream);
            return Page.of(rest.skip(skipped), paging.limit(), last -> Long.toString(skipped + paging.limit()));
        });
    }
}
