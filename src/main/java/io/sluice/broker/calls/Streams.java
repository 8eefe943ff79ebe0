package io.sluice.broker.calls;

import io.sluice.broker.Session;
import io.sluice.broker.fetch.Ripe;
import io.sluice.broker.group.Holdings;
import io.sluice.broker.group.Terms;
import io.sluice.model.Filter;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Streams one subscription's queues against its credit. Queues with messages take turns, one read at a time; the
 * others wait on the store or on a timer, and cost nothing.
 */
final class Streams {
    private static final int MAX_READ_BYTES = 512 << 10;

    /** One queue under one token and one set of terms. What a closed one has read is thrown away. */
    private static final class Stream {
        final Holdings.Held held;
        final Terms terms;
        final Filter filter;
        long offset;
        boolean closed;
        Runnable cancelWait = () -> {};

        Stream(Holdings.Held held, Terms terms, Filter filter, long offset) {
            this.held = held;
            this.terms = terms;
            this.filter = filter;
            this.offset = offset;
        }
    }

    /** {@code waitMs} is as in {@link Ripe}. */
    private record Stretch(Frame frame, int messages, int costBytes, long fromOffset, long nextOffset, long waitMs) {}

    private final Session session;
    private final Subscribe request;
    private final Holdings holdings;
    private final Consumer<Throwable> onFailure;
    private final Map<Integer, Stream> open = new HashMap<>();
    private final Queue<Stream> ready = new ArrayDeque<>();
    private long creditBytes;
    private boolean reading;

    Streams(Session session, Subscribe request, Holdings holdings, Consumer<Throwable> onFailure) {
        this.session = session;
        this.request = request;
        this.holdings = holdings;
        this.onFailure = onFailure;
        this.creditBytes = request.creditBytes();
    }

    void open(Holdings.Held held, Terms terms, long offset) {
        Stream stream = new Stream(held, terms, terms.filter(held.number(), request.filter()), offset);
        open.put(held.number(), stream);
        if (!terms.isPaused(held.number())) {
            schedule(stream);
        }
    }

    /** Every queue goes on from where it is, under the new terms. */
    void steer(Terms terms) {
        List<Stream> were = List.copyOf(open.values());
        closeAll();
        were.forEach(stream -> open(stream.held, terms, stream.offset));
    }

    void close(int queue) {
        Stream stream = open.remove(queue);
        if (stream != null) {
            stream.closed = true;
            stream.cancelWait.run();
            ready.remove(stream);
        }
    }

    void closeAll() {
        ready.clear();
        List.copyOf(open.keySet()).forEach(this::close);
    }

    void addCredit(int bytes) {
        creditBytes += Math.max(bytes, 0);
        pump();
    }

    private void schedule(Stream stream) {
        if (stream.closed) {
            return;
        }
        QueueKey queue = stream.held.queue();
        if (session.fetcher().range(queue).max() > stream.offset) {
            ready.add(stream);
            pump();
        } else {
            stream.cancelWait = session.fetcher().await(queue, stream.offset, () -> schedule(stream));
        }
    }

    private void pump() {
        if (!reading && creditBytes > 0 && !ready.isEmpty()) {
            reading = true;
            session.turns().add(this::readNext);
        }
    }

    private Future<?> readNext() {
        Stream stream = ready.poll();
        Future<?> done =
                stream == null ? Future.succeededFuture() : read(stream).onFailure(onFailure::accept);
        // The next read is for a later turn of the loop, so that a long backlog does not keep it from its sockets.
        return done.andThen(result -> session.context().runOnContext(later -> {
            reading = false;
            pump();
        }));
    }

    private Future<?> read(Stream stream) {
        Read read = new Read(stream.held.queue(), stream.offset, stream.terms.pullBatch(), (int)
                Math.min(creditBytes, MAX_READ_BYTES));
        return session.fetcher()
                .readBatches(read, stream.filter, fetched -> encode(stream, fetched))
                .onSuccess(stretch -> send(stream, stretch));
    }

    private void send(Stream stream, Stretch stretch) {
        if (stream.closed || stretch.nextOffset() == stream.offset) {
            stretch.frame().body().release();
        } else {
            holdings.noteSkip(stream.held, stream.offset, stretch.fromOffset());
            session.fetcher()
                    .countDelivery(
                            stream.held.reader().groupId(),
                            stream.held.queue(),
                            stretch.messages(),
                            stretch.frame().body().readableBytes());
            creditBytes -= stretch.costBytes();
            stream.offset = stretch.nextOffset();
            session.connection().sendPaced(stretch.frame());
        }
        if (stretch.waitMs() > 0 && !stream.closed) {
            Vertx vertx = session.context().owner();
            long timer = vertx.setTimer(stretch.waitMs(), ripe -> schedule(stream));
            stream.cancelWait = () -> vertx.cancelTimer(timer);
        } else {
            schedule(stream);
        }
    }

    /** May run on a worker, so it uses only what never changes. */
    private Stretch encode(Stream stream, Fetched all) {
        Ripe ripe = Ripe.of(all, stream.terms.delayMs(stream.held.number()));
        Fetched fetched = ripe.fetched();
        List<Deliver.Item> items = new ArrayList<>(fetched.batches().size());
        int messages = 0;
        for (LogRecord record : fetched.batches()) {
            Batch batch = record.batch();
            if (stream.filter.acceptsAll() || hasMatch(batch, stream.filter)) {
                items.add(new Deliver.Item(record.firstOffset(), record.storeTimeMs(), batch));
                messages += (int) (record.endOffset() - Math.max(record.firstOffset(), fetched.fromOffset()));
            }
        }
        Deliver deliver = new Deliver(
                request.subscription(), stream.held.number(), stream.held.token(), fetched.nextOffset(), items);
        // A few batches must not keep all of a read's memory for a consumer that has stopped reading.
        Body body = items.size() == all.batches().size() ? deliver.spliced() : deliver;
        Frame frame = Call.DELIVER.oneWay(body, session.connection().allocator());
        return new Stretch(
                frame, messages, deliver.costBytes(), fetched.fromOffset(), fetched.nextOffset(), ripe.waitMs());
    }

    private static boolean hasMatch(Batch batch, Filter filter) {
        for (BatchCursor cursor = batch.cursor(); cursor.next(); ) {
            if (cursor.matches(filter)) {
                return true;
            }
        }
        return false;
    }
}
