package io.sluice.broker.calls;

import io.sluice.broker.Session;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.wire.Batch;
import io.sluice.wire.BatchCursor;
import io.sluice.wire.Frame;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Subscribe;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Streams one subscription's queues against its credit. Queues with messages take turns, one read at a time; the
 * others wait on the store and cost nothing.
 */
final class Streams {
    private static final int MAX_READ_BYTES = 512 << 10;

    /** One queue under one token. */
    private static final class Stream {
        final QueueKey queue;
        final long token;
        long offset;
        boolean closed;
        Runnable cancelWait = () -> {};

        Stream(QueueKey queue, long token, long offset) {
            this.queue = queue;
            this.token = token;
            this.offset = offset;
        }
    }

    private record Stretch(Frame frame, int costBytes, long nextOffset) {}

    private final Session session;
    private final Subscribe request;
    private final Consumer<Throwable> onFailure;
    private final Map<Integer, Stream> open = new HashMap<>();
    private final Queue<Stream> ready = new ArrayDeque<>();
    private long creditBytes;
    private boolean reading;

    Streams(Session session, Subscribe request, Consumer<Throwable> onFailure) {
        this.session = session;
        this.request = request;
        this.onFailure = onFailure;
        this.creditBytes = request.creditBytes();
    }

    void open(QueueKey queue, long token, long offset) {
        Stream stream = new Stream(queue, token, offset);
        open.put(queue.queue(), stream);
        schedule(stream);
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
        if (session.fetcher().range(stream.queue).max() > stream.offset) {
            ready.add(stream);
            pump();
        } else {
            stream.cancelWait = session.fetcher().await(stream.queue, stream.offset, () -> schedule(stream));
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
        Read read =
                new Read(stream.queue, stream.offset, Integer.MAX_VALUE, (int) Math.min(creditBytes, MAX_READ_BYTES));
        return session.fetcher()
                .readBatches(read, fetched -> encode(stream, fetched))
                .onSuccess(stretch -> {
                    if (stream.closed) {
                        stretch.frame().body().release();
                        return;
                    }
                    creditBytes -= stretch.costBytes();
                    stream.offset = stretch.nextOffset();
                    session.connection().sendPaced(stretch.frame());
                    schedule(stream);
                });
    }

    /** May run on a worker, so it uses only what never changes. */
    private Stretch encode(Stream stream, Fetched fetched) {
        List<Deliver.Item> items = new ArrayList<>(fetched.batches().size());
        for (LogRecord record : fetched.batches()) {
            Batch batch = record.batch();
            if (request.filter().acceptsAll() || hasMatch(batch)) {
                items.add(new Deliver.Item(record.firstOffset(), record.storeTimeMs(), batch));
            }
        }
        Deliver deliver =
                new Deliver(request.subscription(), stream.queue.queue(), stream.token, fetched.nextOffset(), items);
        Frame frame = Call.DELIVER.oneWay(deliver, session.connection().allocator());
        return new Stretch(frame, deliver.costBytes(), fetched.nextOffset());
    }

    private boolean hasMatch(Batch batch) {
        for (BatchCursor cursor = batch.cursor(); cursor.next(); ) {
            if (cursor.matches(request.filter())) {
                return true;
            }
        }
        return false;
    }
}
