package io.sluice.ops.settings;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeSettings;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.config.Keys;
import io.sluice.config.LiveEdit;
import io.sluice.config.Scope;
import io.sluice.config.Setting;
import io.sluice.config.Source;
import io.sluice.model.ErrorCode;
import io.sluice.ops.cluster.NodeOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.local.LocalNode;
import io.sluice.ops.local.SettingsReport;
import io.sluice.ops.view.ConfigView;
import io.sluice.ops.view.SettingView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shows and changes the settings of any node. A node goes by its broker's name, its address or its id, and null is
 * this one.
 *
 * @param isClustered false on a node that runs alone, even if its catalog came from a cluster and lists other nodes
 */
public record ConfigOps(CatalogStore catalog, LocalNode nodes, boolean isClustered, Context context)
        implements CatalogOps {

    public String ownNode() {
        return nodes.settings().nodeId();
    }

    public Future<ConfigView> show(@Nullable String name) {
        return show(find(name));
    }

    public Future<SettingView> show(@Nullable String name, String key) {
        String setting = LiveEdit.known(key).name();
        return show(name)
                .map(view -> view.settings().stream()
                        .filter(each -> each.name().equals(setting))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.UNAVAILABLE.exception(
                                Objects.requireNonNullElse(view.error(), "The node does not know " + setting + "."))));
    }

    /** Makes the whole edit or none of it. In a cluster, a node's own setting needs the node to be named. */
    public Action<ConfigView> change(
            @Nullable String name, LiveEdit edit, @Nullable Long expectedVersion, RequestContext requestContext) {
        Node node = find(name);
        List<String> own = edit.keysIn(Scope.NODE);
        if (!own.isEmpty()
                && name == null
                && isClustered
                && catalog.current().members().count() > 1) {
            throw ErrorCode.INVALID_REQUEST.exception("Each node has its own " + own.get(0) + ". Name the node.");
        }
        return act(new ChangeSettings(node.id(), edit, expectedVersion, requestContext))
                .after(() -> own.isEmpty() ? Future.succeededFuture() : tryOut(node, edit))
                .then(after -> show(node.id()));
    }

    /** Only the node knows the other settings that its overrides must fit. */
    private Future<?> tryOut(Node node, LiveEdit edit) {
        return report(node, edit.applyTo(node.overrides()))
                .compose(report -> report.problems().isEmpty()
                        ? Future.succeededFuture()
                        : Future.failedFuture(
                                ErrorCode.INVALID_REQUEST.exception(String.join(" ", report.problems()))));
    }

    private Future<SettingsReport> report(Node node, @Nullable Map<String, String> tried) {
        return nodes.call(
                node,
                LocalNode.SETTINGS,
                new LocalNode.GetSettings(catalog.current().index(), tried));
    }

    private Future<ConfigView> show(Node node) {
        Catalog now = catalog.current();
        long version = ChangeSettings.versionOf(now, node);
        return report(node, null)
                .map(report -> new ConfigView(node.name(), version, views(now.policy(), report.values()), null))
                .otherwise(failure ->
                        new ConfigView(node.name(), version, views(now.policy(), Map.of()), failure.getMessage()));
    }

    private static List<SettingView> views(CreationPolicy policy, Map<String, SettingsReport.Value> own) {
        List<SettingView> views = new ArrayList<>();
        for (Setting<?> setting : Keys.all()) {
            SettingsReport.Value value = own.get(setting.name());
            if (Keys.scopeOf(setting) == Scope.CLUSTER) {
                value = ofCluster(setting, policy, value);
            }
            if (value != null) {
                views.add(new SettingView(
                        setting.name(),
                        value.text(),
                        value.text() == null ? null : setting.meaningOf(value.text()),
                        value.source().kind(),
                        value.source().place(),
                        Keys.scopeOf(setting),
                        setting.defaultText().orElse(null),
                        value.afterRestart(),
                        setting.description()));
            }
        }
        return views;
    }

    /** The catalog's value counts. It is put down to the node's own settings if they say the same. */
    private static SettingsReport.Value ofCluster(
            Setting<?> setting, CreationPolicy policy, SettingsReport.@Nullable Value own) {
        String text = policy.asSettings().get(setting.name());
        boolean same = own != null
                && (own.text() == null
                        ? (setting.equals(Keys.REPLICATION_FACTOR)
                                        ? policy.factor().chosen()
                                        : policy.chosenRule())
                                == null
                        : text != null && setting.parse(text).equals(setting.parse(own.text())));
        return new SettingsReport.Value(text, own != null && same ? own.source() : Source.CLUSTER, null);
    }

    private Node find(@Nullable String name) {
        Catalog now = catalog.current();
        Node own = nodes.node();
        return name == null ? own : NodeOps.find(Stream.concat(Stream.of(own), now.members()), name);
    }
}
