package io.sluice.store.log;

import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.SealedIndexes;
import io.sluice.store.state.LogState;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A recovered log, and the parts that work on it. */
public final class CommitLog implements Closeable {
    private final Recovered log;
    private final LogOptions options;
    private final LogWriter writer;
    private final LogReader reader;
    private final SealedIndexes sealed;
    private final Retention retention;

    private CommitLog(Recovered log, LogOptions options, Consumer<QueueKey> onAdvance) throws IOException {
        RecentBytes recent = new RecentBytes(options.recentBytes());
        this.log = log;
        this.options = options;
        this.sealed =
                new SealedIndexes(log.directory(), log.segments(), log.state().queues());
        this.reader = new LogReader(log, new QueueIndex(log.segments(), sealed), recent);
        this.writer = new LogWriter(log, options, recent, onAdvance);
        this.retention = new Retention(log, sealed, reader);
    }

    /**
     * Recovers the log, or creates it.
     *
     * @param knownQueues all that may have had messages; asked only after damage, to keep their offsets from reuse
     * @param onAdvance is told, by the writer, of each queue that has new messages
     */
    public static CommitLog open(
            LogDirectory directory,
            LogOptions options,
            Supplier<Collection<QueueKey>> knownQueues,
            Consumer<QueueKey> onAdvance)
            throws IOException {
        CommitLog opened = new CommitLog(Recovery.run(directory, knownQueues), options, onAdvance);
        opened.writer.start();
        return opened;
    }

    public LogWriter writer() {
        return writer;
    }

    public LogReader reader() {
        return reader;
    }

    public LogState state() {
        return log.state();
    }

    /** Higher at each start. */
    public int epoch() {
        return log.epoch();
    }

    public long sizeBytes() {
        return log.segments().sizeBytes();
    }

    /**
     * Seals closed segments and applies retention. Call it now and then, from one thread.
     *
     * @param writeAndWait hands a write to the writer, and returns once it is done
     */
    public void maintain(RetentionPolicy policy, Consumer<Write> writeAndWait) throws IOException {
        retention.apply(policy, options.clock().millis(), writeAndWait);
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
