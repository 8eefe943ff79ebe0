package io.sluice.catalog.journal;

import io.netty.buffer.ByteBuf;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.store.ChangeLog;
import io.sluice.store.format.LogDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog on a node's own disk: a standalone node's journal, and a clustered one's copy. Thread-safe. */
public final class LocalJournal implements Journal {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJournal.class);

    private final ChangeLog log;
    private final List<CatalogStore.Follower> followers = new ArrayList<>();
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

    /** The catalog with every committed change. It never blocks. */
    public Catalog catalog() {
        return catalog;
    }

    /** As {@link #catalog}, once every follower has been told of it. It may block. */
    public synchronized Catalog settled() {
        return catalog;
    }

    /** As {@link CatalogStore#follow}. */
    public synchronized <F extends CatalogStore.Follower> F follow(Function<Catalog, F> begin) {
        F follower = begin.apply(catalog);
        followers.add(follower);
        return follower;
    }

    public synchronized void unfollow(CatalogStore.Follower follower) {
        followers.remove(follower);
    }

    @Override
    public synchronized void commit(Change change) throws IOException {
        Catalog next = catalog.apply(change);
        try {
            append(change);
        } catch (IOException e) {
            trySnapshot(); // or the change could still take effect, at a restart long after it failed
            throw e;
        }
        moveTo(next, change);
    }

    /**
     * Takes a change that the cluster has committed, unless the copy already has one with its index. It takes effect
     * even if it cannot be written, because it is durable elsewhere, and the next snapshot will have it.
     *
     * @return whether it was taken
     */
    public synchronized boolean accept(Change change) {
        if (change.index() <= catalog.index()) {
            return false;
        }
        Catalog next = catalog.apply(change);
        try {
            append(change);
        } catch (IOException e) {
            LOG.warn("This node's copy of the catalog could not be written: {}", e.toString());
        }
        moveTo(next, change);
        return true;
    }

    /** Takes the cluster's whole catalog, if it is newer. As above, it takes effect even if this throws. */
    public synchronized void accept(Catalog newer) throws IOException {
        if (newer.index() > catalog.index()) {
            try {
                snapshot(newer);
            } finally {
                moveTo(newer, newer.changeSince(catalog));
            }
        }
    }

    private void append(Change change) throws IOException {
        snapshotIfNeeded();
        log.append(change.index(), CatalogJson.encode(change));
    }

    private void moveTo(Catalog next, Change change) {
        tellFollowers(change, follower -> follower.prepare(next, change));
        catalog = next;
        tellFollowers(change, follower -> follower.onChange(next, change));
    }

    private void tellFollowers(Change change, Consumer<CatalogStore.Follower> tell) {
        for (CatalogStore.Follower follower : followers) {
            try {
                tell.accept(follower);
            } catch (RuntimeException e) {
                LOG.error("Change {} could not be followed", change.index(), e);
            }
        }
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
            snapshot(catalog);
        }
    }

    private void snapshot(Catalog state) throws IOException {
        log.snapshot(state.index(), CatalogJson.encode(state.snapshot()));
    }

    private static Catalog replay(ChangeLog.Contents contents) throws IOException {
        Catalog replayed = new Catalog(CatalogJson.decode(contents.snapshot(), Catalog.Snapshot.class));
        for (ByteBuf change : contents.changes()) {
            replayed = replayed.apply(CatalogJson.decode(change, Change.class));
        }
        return replayed;
    }
}
