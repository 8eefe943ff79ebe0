package io.sluice.broker.fetch;

import io.sluice.broker.traffic.BrokerStats;
import io.sluice.heap.Machine;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SqlFilter;
import io.sluice.store.Store;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.wire.OffsetRange;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the log for one event loop: at once if the messages are recent, and on a worker if the disk may be needed. */
public final class Fetcher {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

    private final Store store;
    private final QueueViews views;
    private final BrokerStats stats;
    private final Context context;
    private final WorkerExecutor workers;

    /** A stalled archive must not take the threads of other topics' readers. */
    private final WorkerExecutor archiveWorkers;

    private final BatchCache batches;
    private final ScanSizes scanSizes = new ScanSizes();

    /** Call it from the verticle that owns the context, which then closes the workers. */
    public Fetcher(QueueViews views, BrokerStats stats, Context context) {
        this.store = views.store();
        this.views = views;
        this.stats = stats;
        this.context = context;
        this.workers = context.owner()
                .createSharedWorkerExecutor("sluice-read", Machine.current().readThreads());
        this.archiveWorkers = context.owner()
                .createSharedWorkerExecutor(
                        "sluice-read-archive", Machine.current().readThreads());
        this.batches = new BatchCache(this);
    }

    /** The time of day by which messages are stored and come due. */
    public long nowMs() {
        return store.clock().millis();
    }

    /** By the broker's steady clock, for how long things take. Only differences mean anything. */
    public long runningMs() {
        return store.clock().runningMs();
    }

    /** When this master began. */
    public long startedAtMs() {
        return stats.startedAtMs();
    }

    public ScanSizes scanSizes() {
        return scanSizes;
    }

    /** For reading single messages. */
    public BatchCache batches() {
        return batches;
    }

    /** Runs {@code wake} on this event loop after that time, unless the result is run first. */
    public Runnable after(long waitMs, Runnable wake) {
        long timer = context.owner().setTimer(Math.max(1, waitMs), fired -> wake.run());
        return () -> context.owner().cancelTimer(timer);
    }

    public QueueViews views() {
        return views;
    }

    public OffsetRange range(QueueKey queue) {
        return views.range(queue);
    }

    /** Counts messages that go to a consumer, from any thread. {@code groupId} is 0 if it has no group. */
    public void countDelivery(long groupId, QueueKey queue, int messages, long bytes) {
        stats.traffic().countOut(groupId, queue.topicId(), messages, bytes);
        stats.timeline().countRead(messages);
    }

    /**
     * Passes batches on as they are. {@code convert} runs on any thread, and must copy what it wants to keep. It
     * applies the filter, and one in SQL may be too slow for the loop.
     */
    public <T> Future<T> readBatches(Read read, Filter filter, Function<Fetched, T> convert) {
        return read(read, convert, fetched -> filter instanceof SqlFilter);
    }

    /** The same for a {@code convert} that opens batches. Expanding a compressed one is too slow for the loop. */
    public <T> Future<T> readMessages(Read read, Filter filter, Function<Fetched, T> convert) {
        record Converted<T>(T value, BatchCache.@Nullable Opened rest) {}
        OffsetRange range = store.queues().range(read.queue());
        BatchCache.Opened open = batches.continuing(read.queue(), read.offset()).orElse(null);
        if (open != null && read.offset() >= range.min() && read.offset() < range.max()) {
            Fetched fetched = open.from(read.offset(), range);
            return open.isPlain() && !(filter instanceof SqlFilter)
                    ? Future.succeededFuture(fetched).map(convert)
                    : onWorker(() -> convert.apply(fetched));
        }
        boolean mayKeep = batches.hasRoom();
        return readStored(read, filter, fetched -> {
                    if (!mayKeep || !takesLittleOfItsBatch(read, fetched)) {
                        return new Converted<>(convert.apply(fetched), null);
                    }
                    BatchCache.Opened batch =
                            BatchCache.Opened.of(fetched.batches().get(0));
                    return new Converted<>(convert.apply(batch.from(fetched.fromOffset(), fetched.range())), batch);
                })
                .map(converted -> {
                    Optional.ofNullable(converted.rest()).ifPresent(batches::keep);
                    return converted.value();
                });
    }

    /** As {@link #readMessages}, past the open batches. */
    <T> Future<T> readStored(Read read, Filter filter, Function<Fetched, T> convert) {
        return read(read, convert, fetched -> filter instanceof SqlFilter || hasCompression(fetched));
    }

    /** For a {@code convert} that is always too slow for the loop. */
    public <T> Future<T> readOnWorker(Read read, Function<Fetched, T> convert) {
        return read(read, convert, fetched -> true);
    }

    /** Converts the batch that has the message at this position, on a worker, or fails with {@code NO_SUCH_MESSAGE}. */
    public <T> Future<T> readAt(long position, Function<LogRecord, T> convert) {
        return onWorker(() -> {
            LogRecord batch = store.records().batchWith(position);
            if (batch == null) {
                throw ErrorCode.NO_SUCH_MESSAGE.exception("This broker has no message at position " + position + ".");
            }
            return convert.apply(batch);
        });
    }

    /** As {@link QueueViews#offsetAt}. */
    public Future<Long> offsetAt(QueueKey queue, long timeMs) {
        return onWorker(workersFor(queue), () -> views.offsetAt(queue, timeMs));
    }

    /**
     * Runs {@code wake} on this event loop when the queue has a message at that offset, or perhaps sooner.
     *
     * @return cancels the wait, unless the wake-up is already on its way
     */
    public Runnable await(QueueKey queue, long offset, Runnable wake) {
        Runnable watcher = () -> context.runOnContext(woken -> wake.run());
        store.watch(queue, offset, watcher);
        return () -> store.unwatch(queue, watcher);
    }

    /**
     * Completes when one of the queues may have a message at its offset, or when the time is up. The caller may end
     * the wait sooner.
     */
    public Promise<Void> awaitAny(Map<QueueKey, Long> offsets, long waitMs) {
        Promise<Void> over = Promise.promise();
        List<Runnable> cancels = new ArrayList<>(List.of(after(waitMs, over::tryComplete)));
        offsets.forEach((queue, offset) -> cancels.add(await(queue, offset, over::tryComplete)));
        over.future().onComplete(done -> cancels.forEach(Runnable::run));
        return over;
    }

    /** Where each of the queues ends now. */
    public Map<QueueKey, Long> ends(Stream<QueueKey> queues) {
        return queues.collect(
                Collectors.toMap(queue -> queue, queue -> range(queue).max()));
    }

    private <T> Future<T> read(Read read, Function<Fetched, T> convert, Predicate<Fetched> isSlow) {
        try {
            Fetched recent = store.reader().readRecent(read);
            if (recent == null) {
                return onWorker(workersFor(read.queue()), () -> {
                    long startNs = System.nanoTime();
                    Fetched stored = store.reader().read(read);
                    stats.timeline().noteDiskReadSince(startNs);
                    return finish(stored, convert);
                });
            }
            if (isSlow.test(recent)) {
                return onWorker(() -> finish(recent, convert));
            }
            return Future.succeededFuture(finish(recent, convert));
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    private <T> T finish(Fetched fetched, Function<Fetched, T> convert) {
        try (fetched) {
            stats.bytesOut().add(fetched.memory().readableBytes());
            return convert.apply(fetched);
        }
    }

    /** Runs a job that reads the disk. */
    public <T> Future<T> onWorker(Callable<T> job) {
        return onWorker(workers, job);
    }

    private WorkerExecutor workersFor(QueueKey queue) {
        return store.reader().isArchived(queue) ? archiveWorkers : workers;
    }

    private static <T> Future<T> onWorker(WorkerExecutor pool, Callable<T> job) {
        Callable<T> reporting = () -> {
            try {
                return job.call();
            } catch (ArchiveException e) {
                throw ErrorCode.STORE_FAILED.exception(String.valueOf(e.getMessage()), e);
            } catch (IOException e) {
                LOG.error("Reading the commit log failed: {}", e.toString());
                throw ErrorCode.STORE_FAILED.exception("The broker could not read its disk: " + e, e);
            }
        };
        return pool.executeBlocking(reporting, false);
    }

    private static boolean takesLittleOfItsBatch(Read read, Fetched fetched) {
        LogRecord first = fetched.batches().isEmpty() ? null : fetched.batches().get(0);
        return first != null
                && first.firstOffset() <= fetched.fromOffset()
                && first.endOffset() - fetched.fromOffset() > 2L * read.maxMessages();
    }

    private static boolean hasCompression(Fetched fetched) {
        for (LogRecord record : fetched.batches()) {
            if (record.batch().hasCompression()) {
                return true;
            }
        }
        return false;
    }
}
