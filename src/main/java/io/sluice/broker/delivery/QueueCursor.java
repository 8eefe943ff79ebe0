package io.sluice.broker.delivery;

import io.sluice.broker.fetch.ScanSizes;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.retry.Copy;
import io.sluice.model.Filter;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.store.state.Reader;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/**
 * One reader's place in one queue, on its client's event loop. It applies the subscription's pause, delay and filter,
 * waits for messages, and accounts for every offset that it passes: a message is delivered, filtered out, made a dead
 * letter, or counted as skipped.
 */
public final class QueueCursor {

    private final ConsumerServices services;
    private final Reader reader;
    private final QueueKey queue;
    private final int number;
    private long offset;
    /** By the steady clock, when the next message will be old enough; 0 if it is not known to be too young. */
    private long delayedUntilMs;

    private Runnable cancelWait = () -> {};

    /** {@code number} is the one that members know the queue by. */
    QueueCursor(ConsumerServices services, Reader reader, QueueKey queue, int number, long offset) {
        this.services = services;
        this.reader = reader;
        this.queue = queue;
        this.number = number;
        this.offset = offset;
    }

    public long offset() {
        return offset;
    }

    public void moveTo(long next) {
        offset = next;
    }

    /** Another cursor in the same queue, for reading a message again. */
    public QueueCursor at(long earlier) {
        return new QueueCursor(services, reader, queue, number, earlier);
    }

    /** Whether a read may find something now. */
    public boolean isReady(ReadRules config) {
        return !config.isPaused(number) && delayLeftMs() == 0 && !isAtEnd();
    }

    /**
     * Runs {@code wake} on a later turn, once the cursor may have become ready. It replaces any earlier wait. A paused
     * cursor waits for nothing, because only a change of the config can end that.
     */
    public void await(ReadRules config, Runnable wake) {
        cancelWait();
        if (!config.isPaused(number)) {
            cancelWait = delayLeftMs() > 0
                    ? services.fetcher().after(delayLeftMs(), wake)
                    : services.fetcher().await(queue, offset, wake);
        }
    }

    public void cancelWait() {
        cancelWait.run();
        cancelWait = () -> {};
    }

    /** Call it when the config changes: the delay may be shorter now. */
    public void forgetDelay() {
        delayedUntilMs = 0;
    }

    /** Reads batches that are passed on as they are. {@code encode} runs on any thread, and copies what it keeps. */
    public <T> Future<FetchChunk<T>> readBatches(
            ReadRules config, Filter asked, int maxBytes, Function<DeliverableRecords, T> encode) {
        Filter filter = config.filter(number, asked);
        FetchLimits limits = new FetchLimits(config.pullBatch(), maxBytes);
        long from = offset;
        return services.fetcher().readBatches(new Read(queue, from, limits.messages(), maxBytes), filter, fetched -> {
            DeliverableRecords records = open(fetched, config, filter, limits);
            return records.finish(from, encode.apply(records));
        });
    }

    /**
     * Reads single messages. It completes once those that were diverted are durable in their new place.
     */
    public <T> Future<FetchChunk<T>> readMessages(
            ReadRules config, Filter asked, FetchLimits wanted, Function<DeliverableRecords, T> encode) {
        record Encoded<T>(FetchChunk<T> chunk, List<Copy> diverted, int accepted) {}
        Filter filter = config.filter(number, asked);
        FetchLimits limits = new FetchLimits(Math.min(wanted.messages(), config.pullBatch()), wanted.bytes());
        ScanSizes scans = services.fetcher().scanSizes();
        int scanned = scans.of(queue, filter, limits.messages());
        long from = offset;
        return services.fetcher()
                .readMessages(new Read(queue, from, scanned, limits.bytes()), filter, fetched -> {
                    DeliverableRecords records = open(fetched, config, filter, limits);
                    return new Encoded<>(
                            records.finish(from, encode.apply(records)), records.diverted(), records.count());
                })
                .compose(read -> {
                    scans.note(queue, filter, read.chunk.nextOffset() - from, read.accepted);
                    return read.diverted.isEmpty() || reader.groupId() == 0
                            ? Future.succeededFuture(read.chunk)
                            : store(read.diverted).map(read.chunk);
                });
    }

    /** Moves past a chunk that is being delivered, and records what was missing from it. */
    public void advance(FetchChunk<?> chunk) {
        if (reader.groupId() != 0) {
            chunk.gaps().forEach(gap -> services.offsets().noteSkip(reader, queue.queue(), gap.min(), gap.max()));
        }
        offset = chunk.nextOffset();
        delayedUntilMs = chunk.delayMs() == 0 ? 0 : services.fetcher().runningMs() + chunk.delayMs();
    }

    public void countDelivered(int messages, long bytes) {
        services.fetcher().countDelivery(reader.groupId(), queue, messages, bytes);
    }

    /** Records a message behind the cursor that the group wanted, and will never get. */
    public void countPassedOver() {
        services.offsets().notePassedOver(reader, queue.queue());
    }

    public long delayLeftMs() {
        return delayedUntilMs == 0
                ? 0
                : Math.max(0, delayedUntilMs - services.fetcher().runningMs());
    }

    private boolean isAtEnd() {
        return services.fetcher().range(queue).max() <= offset;
    }

    private DeliverableRecords open(Fetched fetched, ReadRules config, Filter filter, FetchLimits limits) {
        long delayMs = config.delayMs(number);
        long storedByMs = delayMs == 0 ? Long.MAX_VALUE : services.fetcher().nowMs() - delayMs;
        return new DeliverableRecords(fetched, filter, limits, storedByMs, services.failures());
    }

    private Future<?> store(List<Copy> diverted) {
        return Future.all(diverted.stream()
                .map(copy -> services.failures().divert(reader.groupId(), copy))
                .toList());
    }
}
