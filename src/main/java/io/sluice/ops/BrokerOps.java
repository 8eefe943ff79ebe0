package io.sluice.ops;

import io.sluice.broker.operate.BrokerAccess;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.cluster.RouteTable;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.Page;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows the brokers, and what is wrong with them. */
public final class BrokerOps {
    private final Supplier<Catalog> catalog;
    private final RouteTable routes;
    private final Function<String, BrokerAccess> brokers;

    BrokerOps(Supplier<Catalog> catalog, RouteTable routes, Function<String, BrokerAccess> brokers) {
        this.catalog = catalog;
        this.routes = routes;
        this.brokers = brokers;
    }

    public Future<Page<BrokerView>> list(Paging paging) {
        Stream<Broker> rest = catalog.get().brokers().stream().filter(broker -> paging.includes(broker.name()));
        Page<Broker> page = Page.of(rest, paging.limit(), Broker::name);
        return Future.all(page.items().stream().map(this::view).toList())
                .map(all -> new Page<>(all.list(), page.nextCursor()));
    }

    /** Those that hold now, by broker. */
    public Future<Page<Alert>> alerts(Paging paging) {
        long skipped = paging.numberOr(0);
        List<Future<List<Alert>>> asked =
                catalog.get().brokers().stream().map(this::alertsOf).toList();
        return Future.all(asked).map(all -> {
            Stream<Alert> rest = all.<List<Alert>>list().stream().flatMap(List::stream);
            return Page.of(rest.skip(skipped), paging.limit(), last -> Long.toString(skipped + paging.limit()));
        });
    }

    private Future<List<Alert>> alertsOf(Broker broker) {
        return brokers.apply(broker.name())
                .status()
                .map(status -> Alerts.of(broker.name(), status))
                .otherwise(failure -> List.of(Alerts.unreachable(broker.name(), failure)));
    }

    private Future<BrokerView> view(Broker broker) {
        return brokers.apply(broker.name())
                .status()
                .map(status -> new BrokerView.Storage(status.logBytes(), status.freeBytes(), status.reserveBytes()))
                .map(storage -> view(broker, storage, null))
                .otherwise(failure -> view(broker, null, failure.getMessage()));
    }

    private BrokerView view(Broker broker, BrokerView.@Nullable Storage storage, @Nullable String error) {
        String address = routes.liveBrokers().stream()
                .filter(live -> live.name().equals(broker.name()))
                .map(live -> live.address().toString())
                .findFirst()
                .orElse(null);
        return new BrokerView(broker.name(), broker.cluster(), address, broker.retentionMs(), storage, error);
    }
}
