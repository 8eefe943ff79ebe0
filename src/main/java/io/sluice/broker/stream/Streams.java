package io.sluice.broker.stream;

import io.sluice.broker.api.StreamListener;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.batch.StoredBatch;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Streams one subscription's queues against its credit. Queues with messages take turns, one read at a time; the
 * others wait on their cursors, and cost nothing.
 */
final class Streams {
    private static final int MAX_READ_BYTES = 512 << 10;

    /** One queue under one token. It is also its own wake-up, which saves an object for each idle queue. */
    private final class Stream implements Runnable {
        final OwnedQueues.Held held;
        final QueueCursor cursor;
        /** Whether it is among those that are ready, or is being read. */
        boolean isQueued;

        Stream(OwnedQueues.Held held) {
            this.held = held;
            this.cursor = services.open(held);
        }

        boolean isOpen() {
            return open.get(held.number()) == this;
        }

        @Override
        public void run() {
            if (isQueued || !isOpen()) {
                return;
            }
            if (cursor.isReady(member.config())) {
                cursor.cancelWait();
                isQueued = true;
                ready.add(this);
                pump();
            } else {
                cursor.await(member.config(), this);
            }
        }
    }

    private record Encoded(StreamListener.Push push, int messages) {}

    private final ConsumerServices services;
    private final Turns turns;
    private final AssignedMember member;
    private final StreamListener listener;

    private final Map<Integer, Stream> open = new HashMap<>();
    private final Queue<Stream> ready = new ArrayDeque<>();

    private long creditBytes;
    private boolean reading;

    Streams(AssignedMember member, ConsumerServices services, Turns turns, StreamListener listener) {
        this.member = member;
        this.services = services;
        this.turns = turns;
        this.listener = listener;
    }

    void open(OwnedQueues.Held held) {
        Stream stream = new Stream(held);
        open.put(held.number(), stream);
        stream.run();
    }

    /** Every queue goes on from where it is, under the new config. */
    void configure() {
        for (Stream stream : List.copyOf(open.values())) {
            stream.cursor.forgetDelay();
            stream.run();
        }
    }

    void close(int queue) {
        Stream stream = open.remove(queue);
        if (stream != null) {
            stream.cursor.cancelWait();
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

    private void pump() {
        if (!reading && creditBytes > 0 && !ready.isEmpty()) {
            reading = true;
            turns.take(() -> readNext().mapEmpty());
        }
    }

    private Future<?> readNext() {
        Stream stream = ready.poll();
        Future<?> done = stream == null
                ? Future.succeededFuture()
                : read(stream).onFailure(failure -> member.onEnded(SluiceException.from(failure)));
        // The next read is for a later turn of the loop, so that a long backlog does not keep it from its sockets.
        return done.andThen(result -> services.context().runOnContext(later -> {
            reading = false;
            pump();
        }));
    }

    /** What was read under a config that has changed meanwhile is thrown away, and read again. */
    private Future<?> read(Stream stream) {
        SubscriptionConfig readUnder = member.config();
        int maxBytes = (int) Math.min(creditBytes, MAX_READ_BYTES);
        return stream.cursor
                .readBatches(readUnder, member.filter(), maxBytes, records -> encode(stream.held, records))
                .onSuccess(chunk -> {
                    if (stream.isOpen()
                            && readUnder.equals(member.config())
                            && !readUnder.isPaused(stream.held.number())) {
                        send(stream.cursor, chunk);
                        member.noteDelivered(stream.held, stream.cursor.offset());
                    } else {
                        chunk.content().push().discard();
                    }
                    stream.isQueued = false;
                    stream.run();
                });
    }

    private void send(QueueCursor cursor, FetchChunk<Encoded> chunk) {
        StreamListener.Push push = chunk.content().push();
        boolean moves = chunk.nextOffset() != cursor.offset();
        cursor.advance(chunk);
        if (moves) {
            cursor.countDelivered(chunk.content().messages(), push.bytes());
            creditBytes -= push.costBytes();
            push.send();
        } else {
            push.discard();
        }
    }

    /** May run on a worker, so it uses only what never changes. */
    private Encoded encode(OwnedQueues.Held held, DeliverableRecords records) {
        List<LogRecord> found = records.batches();
        List<StoredBatch> batches = new ArrayList<>(found.size());
        int messages = 0;
        for (LogRecord record : found) {
            batches.add(new StoredBatch(record.firstOffset(), record.storeTimeMs(), record.batch()));
            messages += (int) (record.endOffset() - Math.max(record.firstOffset(), records.fromOffset()));
        }
        // A few batches must not keep all of a read's memory for a consumer that has stopped reading.
        boolean mayRetain = records.isWholeRead(found);
        return new Encoded(
                listener.encode(held.number(), held.token(), records.nextOffset(), batches, mayRetain), messages);
    }
}
