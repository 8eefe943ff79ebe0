package io.sluice.admin.api;

import io.sluice.admin.Administered;
import io.sluice.admin.body.Json;
import io.sluice.admin.http.Assets;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.heap.HeapLimit;
import io.sluice.ops.Operations;
import io.sluice.ops.access.AuditOps;
import io.sluice.ops.alert.AlertOps;
import io.sluice.ops.alert.AlertWatch;
import io.sluice.ops.alert.GroupAlerts;
import io.sluice.ops.alert.Webhook;
import io.sluice.ops.cluster.MasterOps;
import io.sluice.ops.cluster.NodeOps;
import io.sluice.ops.explain.ExplainOps;
import io.sluice.ops.group.BacklogOps;
import io.sluice.ops.group.DeadLetterOps;
import io.sluice.ops.group.GroupRemovalOps;
import io.sluice.ops.manifest.ManifestOps;
import io.sluice.ops.message.ReadOps;
import io.sluice.ops.message.ReceiveOps;
import io.sluice.ops.message.SendOps;
import io.sluice.ops.message.TraceOps;
import io.sluice.ops.message.TransactionOps;
import io.sluice.ops.stats.HistoryOps;
import io.sluice.ops.topic.BaselineOps;
import io.sluice.ops.topic.MoveOps;
import io.sluice.ops.topic.RequestOps;
import io.sluice.ops.topic.RuleOps;
import io.sluice.ops.topic.TopicOps;
import io.sluice.security.Logins;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.List;

/** Puts the API together for one event loop, and gives each kind of request its budget. */
public record Endpoints(Administered node, Metrics metrics, Context context) {
    private static final int SMALL_REQUEST_BYTES = 1 << 20;
    /** For a message of the default {@code maxMessageSize}, in base64. */
    private static final int LARGE_SEND_BYTES = 6 << 20;

    private static final long MAX_BUDGET_WAIT_MS = 10_000;

    /** Call it once, from the verticle that owns the context: it also starts the watch on alerts. */
    public List<Endpoint> all(Logins logins) {
        Operations ops = node.operations(context);
        CatalogStore catalog = node.catalog();
        RouteTable routes = node.routes();
        Brokers calls = ops.calls();
        TopicOps topics = new TopicOps(catalog, routes, calls, ops.stats(), context);
        SendOps sends = new SendOps(catalog, routes, calls, context, node.maxMessageBytes());
        ReadOps messages = new ReadOps(routes, calls, context);
        NodeOps nodes = new NodeOps(catalog, ops.config().nodes(), node.quorumStatus(), context);
        AuditOps audit = new AuditOps(catalog::current, node.audit(), context);

        ExplainOps explain = new ExplainOps(
                catalog, routes, audit, ops.config().nodes(), node.guard().isEnforced(), context);
        MasterOps masters = new MasterOps(catalog, nodes, ops.brokers(), context);
        AlertOps alerts =
                new AlertOps(catalog, nodes, ops.brokers(), new GroupAlerts(catalog, calls), ops.stats(), context);
        List<Endpoint> all = new ArrayList<>();
        Budget changes = budget(SMALL_REQUEST_BYTES, 5);
        Budget reads = budget(MessageApi.READ_BYTES, 35);
        all.addAll(new TopicApi(topics, explain, changes).endpoints());
        all.addAll(new MessageApi(sends, messages, budget(LARGE_SEND_BYTES, 15), reads).endpoints());
        all.addAll(new SearchApi(messages, reads, budget(MessageApi.READ_BYTES, 35), context.owner()).endpoints());
        all.addAll(new ReceiveApi(new ReceiveOps(routes, calls, context), changes, reads, context.owner()).endpoints());
        all.addAll(new GroupApi(ops.groups(), new GroupRemovalOps(catalog, calls, context), changes).endpoints());
        all.addAll(new ConsumerApi(ops.groups(), ops.consumers(), ops.resets(), changes, reads).endpoints());
        all.addAll(new MemberApi(ops.members(), reads).endpoints());
        all.addAll(new DeadLetterApi(new DeadLetterOps(catalog, calls, context), changes, reads).endpoints());
        all.addAll(new TransactionApi(new TransactionOps(catalog, calls, context), changes, reads).endpoints());
        all.addAll(new TraceApi(new TraceOps(catalog, calls, context), reads).endpoints());
        all.addAll(new BrokerApi(ops.brokers(), masters, changes).endpoints());
        all.addAll(new BacklogApi(new BacklogOps(catalog, ops.stats(), context), reads).endpoints());
        all.addAll(new HistoryApi(new HistoryOps(catalog, calls, context), reads).endpoints());
        all.addAll(new MoveApi(new MoveOps(catalog, calls, context), changes).endpoints());
        all.addAll(new ConfigApi(ops.config(), changes).endpoints());
        all.addAll(new ClientApi(ops.clients()).endpoints());
        all.addAll(new RuleApi(new RuleOps(catalog, context), changes).endpoints());
        all.addAll(new RequestApi(new RequestOps(catalog, context), topics, changes).endpoints());
        all.addAll(new InventoryApi(new BaselineOps(catalog, context), new ManifestOps(catalog, context), reads)
                .endpoints());
        all.addAll(new AlertApi(watchAlerts(alerts), alerts, node::alertUrls, changes).endpoints());
        all.addAll(new UserApi(ops.access(), logins, changes).endpoints());
        all.addAll(new SessionApi(logins, budget(SMALL_REQUEST_BYTES, 5)).endpoints());
        all.addAll(new AuditApi(audit).endpoints());
        all.addAll(new NodeApi(nodes, changes).endpoints());
        all.addAll(monitoring());
        Budget pages = budget(Assets.MAX_BYTES, 5);
        all.addAll(new DocsApi(all, pages).endpoints());
        all.addAll(new ConsolePages(pages).endpoints());
        return all;
    }

    /** Health and metrics. */
    public List<Endpoint> monitoring() {
        return new HealthApi(node, metrics).endpoints();
    }

    private AlertWatch watchAlerts(AlertOps alerts) {
        Webhook.Target target = new Webhook.Target(
                () -> node.catalog().current().governance().alerting().webhookUrl(),
                node::alertUrls,
                () -> alerts.nodes().isFirstAdmin(node.settings().nodeId()));
        AlertWatch watch =
                new AlertWatch(alerts, new Webhook(context.owner(), target, Json::write), node.health()::isServing);
        watch.start(context.owner(), node.settings().atStart().get(Keys.ALERT_INTERVAL));
        return watch;
    }

    /** Room for one large request of a kind, and that kind's percentage of the HTTP API's share of the heap. */
    private Budget budget(int largeRequestBytes, int percent) {
        long totalBytes = largeRequestBytes + HeapLimit.HTTP.max() / 100L * percent;
        return new Budget(context.owner(), totalBytes, MAX_BUDGET_WAIT_MS);
    }
}
