package io.sluice.ops.alert;

import io.sluice.catalog.command.ChangeAlerting;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.policy.Alerting;
import io.sluice.config.UrlAllowList;
import io.sluice.model.BadSetting;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.cluster.NodeOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.Alert;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the current alerts, and changes their thresholds. It keeps no state. */
public record AlertOps(
        CatalogStore catalog, NodeOps nodes, BrokerOps brokers, GroupAlerts groups, StatsOps stats, Context context)
        implements CatalogOps {
    /** More of one kind would say nothing new. */
    private static final int MAX_OF_A_KIND = 1000;

    /** Those that cost little to find: first the cluster's, then each broker's, then the groups' and the topics'. */
    public Future<List<Alert>> find() {
        List<Future<List<Alert>>> asked = new ArrayList<>(List.of(nodes.alerts()));
        asked.addAll(brokers.alerts());
        asked.add(groups.list());
        TopicAlerts topics = new TopicAlerts(catalog.current());
        return Future.all(asked)
                .compose(all -> context.executeBlocking(
                        () -> bounded(
                                Stream.concat(all.<List<Alert>>list().stream().flatMap(List::stream), topics.wild())),
                        false));
    }

    /** Those that take the stats of every topic. */
    public Future<List<Alert>> findInTraffic() {
        return stats.all()
                .compose(report -> groups.activeGroups()
                        .compose(activeGroups -> context.executeBlocking(
                                () -> bounded(new TopicAlerts(catalog.current()).ofTraffic(report, activeGroups)),
                                false)));
    }

    public Alerting settings() {
        return catalog.current().governance().alerting().masked();
    }

    public Action<Alerting> change(ChangeAlerting command, UrlAllowList allowed) {
        String url = command.webhookUrl();
        if (url != null && !url.isEmpty() && !allowed.allows(url)) {
            throw new BadSetting(
                    "webhookUrl", "is not in this node's alertAllowedUrls, which only its settings file can change.");
        }
        return act(command).map(after -> after.governance().alerting().masked());
    }

    static List<Alert> bounded(Stream<Alert> alerts) {
        Map<Alert.Kind, Integer> counts = new EnumMap<>(Alert.Kind.class);
        return alerts.filter(alert -> counts.merge(alert.kind(), 1, Integer::sum) <= MAX_OF_A_KIND)
                .toList();
    }
}
