package io.sluice.node.internal;

import io.sluice.broker.BrokerOptions;
import io.sluice.broker.BrokerState;
import io.sluice.catalog.Cause;
import io.sluice.catalog.command.ApplySettings;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.journal.AuditArchive;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.catalog.journal.LocalKeeper;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.store.DamageLog;
import io.sluice.store.DataDirectory;
import io.sluice.store.disk.Disk;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/** The part of a node that needs no network: its data directory, its catalog and its broker's log. */
record Storage(DataDirectory directory, DamageLog damage, CatalogKeeper catalog, BrokerState broker) {
    /** Blocks while it recovers. What must be closed is added to {@code parts}. */
    static Storage open(Settings settings, Disk disk, Parts parts) throws IOException {
        BrokerOptions options = NodeOptions.broker(settings);
        DamageLog damage = new DamageLog();
        DataDirectory directory =
                parts.add(DataDirectory.openOrCreate(disk, settings.get(Keys.STORE_PATH_ROOT_DIR), damage));
        CatalogKeeper catalog = parts.add(new LocalKeeper(LocalJournal.open(directory.openCatalog())));
        AuditArchive archive = new AuditArchive(disk, directory.auditPath());
        catalog.follow(now -> archive);

        String nodeId = directory.nodeId().toString();
        Cause cause = Cause.now("settings of " + options.name(), "");
        run(
                catalog,
                new RegisterBroker(
                        nodeId,
                        options.name(),
                        options.cluster(),
                        options.retention().toMillis(),
                        cause));
        run(catalog, new ApplySettings(nodeId, NodeOptions.clusterWide(settings), cause));

        Duration syncEvery = Duration.ofMillis(settings.get(Keys.FLUSH_INTERVAL_COMMIT_LOG));
        BrokerState broker =
                BrokerState.open(options, catalog, directory.openCommitLog(), NodeOptions.log(settings), syncEvery);
        parts.add(broker);
        return new Storage(directory, damage, catalog, broker);
    }

    private static void run(CatalogKeeper catalog, Command command) throws IOException {
        try {
            catalog.submit(command).join();
        } catch (CompletionException e) {
            throw Node.asIoException(e);
        }
    }
}
