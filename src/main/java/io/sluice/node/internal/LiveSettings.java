package io.sluice.node.internal;

import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ApplySettings;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.ReportRetention;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.share.LeaseTimes;
import io.sluice.config.FileWatch;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Setting;
import io.sluice.config.Settings;
import io.sluice.config.SettingsException;
import io.sluice.config.UrlAllowList;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.local.OwnSettings;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings that can change while a node runs, and the thread that follows edits to its file. */
final class LiveSettings implements OwnSettings {
    private static final Logger LOG = LoggerFactory.getLogger(LiveSettings.class);
    private static final long LOOK_EVERY_MS = 400;

    private record Values(LeaseTimes lease, Duration writeGrace, Duration handoverGrace, UrlAllowList proxyUrls) {
        static Values of(Settings settings) {
            return new Values(
                    new LeaseTimes(
                            settings.get(Keys.BROKER_HEARTBEAT_INTERVAL), settings.get(Keys.BROKER_NOT_ACTIVE_TIMEOUT)),
                    settings.get(Keys.QUEUE_WRITE_GRACE),
                    settings.get(Keys.HANDOVER_GRACE),
                    settings.find(Keys.PROXY_ALLOWED_URLS).orElse(UrlAllowList.NONE));
        }
    }

    private final Settings atStart;
    private volatile Settings latest;
    private Settings overridden;
    private Map<String, String> overrides = Map.of();
    private volatile String nodeId = "";
    private Supplier<Map<String, String>> overridesInCatalog = Map::of;
    private volatile Values values;
    private BooleanSupplier shareLatest = () -> true;
    private boolean shared = true;

    LiveSettings(Settings atStart) {
        this.atStart = atStart;
        this.latest = atStart;
        this.overridden = atStart;
        this.values = Values.of(atStart);
    }

    @Override
    public String nodeId() {
        return nodeId;
    }

    @Override
    public Settings atStart() {
        return atStart;
    }

    @Override
    public Settings latest() {
        return latest;
    }

    @Override
    public synchronized Settings overridden() {
        followOverrides(); // the catalog shows a change a moment before it tells of it
        return overridden;
    }

    /** From now on the overrides in this node's record count. */
    void follow(CatalogStore catalog, String id) {
        synchronized (this) {
            nodeId = id;
            overridesInCatalog = () -> {
                Node own = catalog.current().findNode(id);
                return own == null ? Map.of() : own.overrides();
            };
        }
        CatalogStore.Follower follower = (after, change) -> followOverrides();
        catalog.follow(now -> follower);
        followOverrides();
    }

    LeaseTimes leaseTimes() {
        return values.lease();
    }

    UrlAllowList proxyUrls() {
        return values.proxyUrls();
    }

    Duration handoverGrace() {
        return values.handoverGrace();
    }

    Duration writeGrace() {
        return values.writeGrace();
    }

    /** Blocks until the catalog has this node's cluster-wide values. Later edits go there too. */
    void share(CatalogStore catalog, BooleanSupplier cancelled) throws IOException {
        shareLatest = () -> trySharing(catalog) == null;
        SluiceException failure = Blocking.untilQuorum(() -> trySharing(catalog), cancelled);
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** A pipe can be read only once, so it is not watched. */
    AutoCloseable watch() {
        Settings.Origin origin = atStart.origin().orElse(null);
        if (origin == null || !Files.isRegularFile(origin.file())) {
            return () -> {};
        }
        FileWatch file = new FileWatch(origin.file());
        ScheduledExecutorService timer = Threads.timer("sluice-settings");
        ScheduledFuture<?> looking =
                timer.scheduleWithFixedDelay(() -> look(file, origin), 0, LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
        return () -> {
            looking.cancel(false);
            timer.shutdown();
        };
    }

    private void look(FileWatch file, Settings.Origin origin) {
        boolean wasShared = shared;
        if (file.hasChanged()) {
            try {
                adopt(origin.load());
            } catch (SettingsException e) {
                e.problems().forEach(problem -> LOG.error("The edited settings are not used. {}", problem));
            }
        }
        shared = shared || shareLatest.getAsBoolean();
        if (wasShared && !shared) {
            LOG.warn("The edited cluster-wide settings wait until the catalog can be changed");
        }
    }

    private void adopt(Settings next) {
        next.warnings().stream()
                .filter(warning -> !latest.warnings().contains(warning))
                .forEach(warning -> LOG.warn("{}", warning));
        for (Setting<?> setting : Keys.all()) {
            Optional<?> value = next.find(setting);
            if (!value.equals(latest.find(setting))) {
                report(setting, next, value.equals(atStart.find(setting)));
            }
        }
        latest = next;
        override();
        shared = false;
    }

    private synchronized void followOverrides() {
        Map<String, String> now = overridesInCatalog.get();
        if (!now.equals(overrides)) {
            overrides = now;
            LOG.info("Operators' overrides of this node's settings are now {}", now);
            override();
        }
    }

    private synchronized void override() {
        try {
            overridden = latest.overriddenBy(overrides);
        } catch (SettingsException e) {
            LOG.error("Operators' overrides do not fit this node's settings, and are not used. {}", e.getMessage());
            overridden = latest;
        }
        values = Values.of(overridden);
    }

    private synchronized void report(Setting<?> setting, Settings next, boolean isAsAtStart) {
        String text = next.text(setting)
                .map(value -> Keys.isSecret(setting) ? "different" : Text.quote(value))
                .orElse("not set");
        if (overrides.containsKey(setting.name())) {
            LOG.warn("{} is now {}, but stays overridden until: sluice config unset {}", setting, text, setting);
        } else if (Keys.isLive(setting)) {
            LOG.info("{} is now {}", setting, text);
        } else if (!isAsAtStart) {
            LOG.warn("{} is now {}, which takes effect at the next start", setting, text);
        }
    }

    /** Returns why not, or null. */
    private @Nullable SluiceException trySharing(CatalogStore catalog) {
        RequestContext cause = NodeOptions.requestContext(atStart);
        SluiceException failure =
                submitIfNew(catalog, new ApplySettings(nodeId, NodeOptions.clusterWide(latest), cause));
        if (failure != null || !atStart.get(Keys.ROLES).contains(Role.BROKER)) {
            return failure;
        }
        long retentionMs = latest.get(Keys.FILE_RESERVED_TIME).toMillis();
        return submitIfNew(catalog, new ReportRetention(atStart.get(Keys.BROKER_NAME), retentionMs, cause));
    }

    private static @Nullable SluiceException submitIfNew(CatalogStore catalog, Command command) {
        return command.applyTo(catalog.current()) instanceof Transition.Unchanged
                ? null
                : Blocking.submit(catalog, command);
    }
}
