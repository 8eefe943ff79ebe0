package io.sluice.catalog.journal;

import io.netty.buffer.ByteBuf;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.store.ChangeLog;
import io.sluice.store.format.LogDirectory;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A standalone node's journal, on its own disk. */
public final class LocalJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJournal.class);

    private final ChangeLog log;
    private volatile Catalog catalog;

    private LocalJournal(ChangeLog log, Catalog catalog) {
        this.log = log;
        this.catalog = catalog;
    }

    public static LocalJournal open(LogDirectory directory) throws IOException {
        ChangeLog log = new ChangeLog(directory);
        ChangeLog.Contents contents = log.read();
        if (contents == null) {
            return new LocalJournal(log, Catalog.EMPTY);
        }
        LocalJournal journal = new LocalJournal(log, replay(contents));
        journal.trySnapshot();
        return journal;
    }

    /** Changes nothing on the disk. */
    public static Catalog read(LogDirectory directory) throws IOException {
        ChangeLog.Contents contents = new ChangeLog(directory).read();
        return contents == null ? Catalog.EMPTY : replay(contents);
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public void commit(Change change) throws IOException {
        Catalog next = catalog.apply(change);
        snapshotIfNeeded();
        try {
            log.append(change.index(), CatalogJson.encode(change));
        } catch (IOException e) {
            trySnapshot(); // or the change could still take effect, at a restart long after it failed
            throw e;
        }
        catalog = next;
    }

    /** A full disk must not keep the node from serving what it has. */
    private void trySnapshot() {
        try {
            snapshotIfNeeded();
        } catch (IOException e) {
            LOG.warn("The catalog could not be rewritten, and cannot change until it is: {}", e.toString());
        }
    }

    private void snapshotIfNeeded() throws IOException {
        if (log.needsSnapshot()) {
            log.snapshot(catalog.index(), CatalogJson.encode(catalog.snapshot()));
        }
    }

    private static Catalog replay(ChangeLog.Contents contents) throws IOException {
        Catalog replayed = new Catalog(CatalogJson.decode(contents.snapshot(), Catalog.Snapshot.class));
        for (ByteBuf change : contents.changes()) {
            replayed = replayed.apply(CatalogJson.decode(change, Change.class));
        }
        return replayed;
    }
}
