package io.sluice.ops.cluster;

import io.sluice.broker.api.RuntimeStats;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.BrokerStatus;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Loads;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeBroker;
import io.sluice.catalog.command.DrainBroker;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.command.RecordAction;
import io.sluice.catalog.command.RemoveBroker;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.BrokerView;
import io.sluice.ops.view.Page;
import io.sluice.thread.Threads;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows the brokers and what is wrong with them, and changes, drains and removes them. */
public record BrokerOps(CatalogStore catalog, RouteTable routes, Brokers brokers, boolean clustered, Context context)
        implements CatalogOps {
    private static final long SERVING_WITHIN_MS = 10_000;

    public Future<Page<BrokerView>> list(Paging paging) {
        Stream<Broker> rest = catalog.current().brokers().stream().filter(broker -> paging.includes(broker.name()));
        Page<Broker> page = Page.of(rest, paging.limit(), Broker::name);
        return Future.all(page.items().stream().map(this::view).toList())
                .map(all -> new Page<>(all.list(), page.nextCursor()));
    }

    public Future<BrokerView> show(String name) {
        return view(Existing.broker(catalog.current(), name));
    }

    /** Gives a master that was elected at that index or later a few seconds to be in this node's routes. */
    Future<BrokerView> showOnceServing(String name, long electedAt) {
        BooleanSupplier serves = () -> {
            LiveBroker live = routes.serving().findBroker(name);
            return live != null && live.epoch() >= electedAt;
        };
        return context.executeBlocking(() -> Threads.poll(serves, SERVING_WITHIN_MS), false)
                .compose(done -> show(name));
    }

    public Action<BrokerView> change(ChangeBroker command) {
        return act(command).then(after -> show(command.name()));
    }

    /**
     * Unlike {@link #change}, it does not wait for the broker, which may be frozen. It gives how many topics that has.
     */
    public Future<Long> setMode(String name, Broker.Mode mode, RequestContext requestContext) {
        return catalog.submit(new ChangeBroker(name, null, mode, null, requestContext), context)
                .map(after -> after.topics().stream()
                        .filter(topic -> topic.placement().containsKey(name))
                        .count());
    }

    public Future<RuntimeStats> runtimeStats(String name) {
        return brokers.call(name, BrokerCall.RUNTIME_STATS, new BrokerCall.Empty());
    }

    /** That node's copy of the log, as far as the master knows it. It fails if the master has not heard from it. */
    public Future<RuntimeStats.Log> copyOn(String name, String nodeId) {
        return status(name)
                .compose(status -> runtimeStats(name).map(master -> {
                    Long lagBytes = status.replicaLagBytes().get(nodeId);
                    if (lagBytes == null) {
                        throw ErrorCode.UNAVAILABLE.exception(
                                "The master of " + name + " has not heard from this replica.");
                    }
                    RuntimeStats.Log log = master.log();
                    return new RuntimeStats.Log(log.firstPosition(), log.endPosition() - lagBytes, log.startMs(), 0);
                }));
    }

    /** Deletes what has expired on the broker, which it would do by itself within a second. */
    public Future<?> applyRetention(String name, RequestContext requestContext) {
        RecordAction audit = new RecordAction(
                AuditEntry.Action.APPLY_RETENTION, name, "Had " + name + " delete what has expired.", requestContext);
        return catalog.submit(audit, context)
                .compose(recorded -> brokers.call(name, BrokerCall.APPLY_RETENTION, new BrokerCall.Empty()));
    }

    private Future<BrokerStatus> status(String name) {
        return brokers.call(name, BrokerCall.STATUS, new BrokerCall.Empty());
    }

    /** Completes once every queue there is being removed, which may be long before the last one is. */
    public Action<BrokerView> drain(String name, List<String> to, RequestContext requestContext) {
        return act(new DrainBroker(name, to, requestContext))
                .destructive()
                .then(after -> after.loads().of(name).queues() > 0
                        ? drain(name, to, requestContext).run()
                        : show(name));
    }

    /** A broker whose own node runs would be registered again. Its replicas on other nodes go with it. */
    public Action<Catalog> remove(String name, RequestContext requestContext) {
        LiveBroker live = routes.serving().findBroker(name);
        Node master = live == null ? null : catalog.current().findNode(live.nodeId());
        if (master != null
                && name.equals(master.broker())
                && catalog.current().loads().of(name).hasOnlySystemTopics()) {
            throw ErrorCode.IN_USE.exception("The broker " + name + " is running. Stop its node first.");
        }
        return act(new RemoveBroker(name, requestContext));
    }

    public List<Future<List<Alert>>> alerts() {
        return catalog.current().brokers().stream().map(this::alertsOf).toList();
    }

    private Future<List<Alert>> alertsOf(Broker broker) {
        return status(broker.name()).transform(asked -> {
            List<Alert> alerts = new ArrayList<>(
                    asked.succeeded()
                            ? BrokerAlerts.of(
                                    broker.name(),
                                    asked.result(),
                                    catalog.current().governance().alerting())
                            : List.of(BrokerAlerts.unreachable(broker.name(), asked.cause())));
            alerts.addAll(replicas(broker, asked.result()).alerts());
            return Future.succeededFuture(alerts);
        });
    }

    /** The replicas may have changed while the broker was asked. */
    private ReplicaViews replicas(Broker asked, @Nullable BrokerStatus status) {
        Catalog now = catalog.current();
        return new ReplicaViews(now, asked.with(clustered ? now.replicasOf(asked.name()) : ReplicaSet.NONE), status);
    }

    private Future<BrokerView> view(Broker broker) {
        return status(broker.name())
                .map(status -> view(broker, status, null))
                .otherwise(failure -> view(broker, null, failure.getMessage()));
    }

    private BrokerView view(Broker broker, @Nullable BrokerStatus status, @Nullable String error) {
        Loads.Load load = catalog.current().loads().of(broker.name());
        return new BrokerView(
                broker.name(),
                broker.version(),
                broker.cluster(),
                broker.kind(),
                broker.mode(),
                addressOf(broker.name()),
                catalog.current().retentionMsOf(broker),
                load.queues(),
                load.leaving(),
                status == null
                        ? null
                        : new BrokerView.Storage(
                                status.logBytes(), status.freeBytes(), status.reserveBytes(), status.archive()),
                status == null ? null : status.activity(),
                replicas(broker, status).view(),
                error);
    }

    private @Nullable String addressOf(String broker) {
        return routes.liveBrokers().stream()
                .filter(live -> live.name().equals(broker))
                .map(live -> live.address().toString())
                .findFirst()
                .orElse(null);
    }
}
