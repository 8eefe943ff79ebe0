package io.sluice.cluster.raft;

import io.netty.buffer.Unpooled;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.catalog.journal.LocalJournal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;

/**
 * Feeds Raft's log to the node's copy of the catalog. Of the entries that hold a change with some index, the first
 * counts, and later ones were computed from a catalog that had already moved on. That rule gives the same catalog from
 * any starting point, so the copy may be ahead of the log: from before a restart, or from the leader's feed.
 */
final class CatalogMachine extends BaseStateMachine {
    static final Message APPLIED = Message.valueOf("applied");
    private static final Message SUPERSEDED = Message.valueOf("superseded");

    private final LocalJournal copy;
    private final IncarnationFiles files;
    private final SnapshotFiles snapshots;
    private volatile boolean logFailed;

    CatalogMachine(LocalJournal copy, IncarnationFiles files) {
        this.copy = copy;
        this.files = files;
        this.snapshots = new SnapshotFiles(files.disk(), files.snapshotDirectory());
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage) throws IOException {
        super.initialize(server, group, storage);
        reinitialize();
    }

    /** Ratis calls this before it moves the leader's snapshot into place, and {@link #reinitialize} after. */
    @Override
    public void pause() {
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        getLifeCycle().startAndTransition(this::loadSnapshot, IOException.class);
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return snapshots;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        Change change = decode(entry);
        boolean applied = copy.accept(change);
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(applied ? APPLIED : SUPERSEDED);
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        files.syncLogNames(); // among them the file with the voters, once the log that named them is purged
        snapshots.write(last, copy.catalog());
        return last.getIndex();
    }

    /** Ratis waits for this before it counts entries as synced, which may be the first in a new segment. */
    @Override
    public CompletableFuture<Void> flush(long logIndex) {
        try {
            files.syncLogNames();
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        logFailed = true;
    }

    boolean hasLogFailed() {
        return logFailed;
    }

    private void loadSnapshot() throws IOException {
        Catalog catalog = snapshots.load();
        files.syncAllNames();
        SnapshotInfo loaded = snapshots.getLatestSnapshot();
        if (catalog != null && loaded != null) {
            copy.accept(catalog);
            setLastAppliedTermIndex(loaded.getTermIndex());
        }
    }

    /** Throwing stops the voter, which is better than passing over a change that the others have applied. */
    private static Change decode(LogEntryProto entry) {
        try {
            ByteBuffer data = entry.getStateMachineLogEntry().getLogData().asReadOnlyByteBuffer();
            return CatalogJson.decode(Unpooled.wrappedBuffer(data), Change.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
