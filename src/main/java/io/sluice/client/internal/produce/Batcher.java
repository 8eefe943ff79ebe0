package io.sluice.client.internal.produce;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes batches of queued sends. It is asked only when a request is about to leave, so nothing waits for a batch. */
record Batcher(ProducerSettings settings, Backlog backlog) {

    /** No less than the size of the batch that {@link #build} would make. */
    long nextBytes(SendQueue queued) {
        PendingSend first = queued.peek();
        return first == null ? 0 : Math.max(first.sizeBytes, Math.min(queued.sizeBytes(), settings.batchBytes()));
    }

    /** Takes sends from the front. One that cannot be encoded fails alone; if they all did, this returns null. */
    @Nullable
    ProducerBatch build(SendQueue queued, QueueAccumulator accumulator, long number, ByteBufAllocator allocator) {
        BatchBuilder builder = new BatchBuilder();
        List<PendingSend> sends = take(queued, builder);
        if (sends.isEmpty()) {
            return null;
        }
        try {
            boolean compresses = settings.compression() != Compression.NONE;
            Batch plain = compresses ? builder.buildOnHeap(Compression.NONE) : builder.build(allocator);
            return new ProducerBatch(accumulator, number, plain, compresses, sends);
        } catch (RuntimeException | OutOfMemoryError e) {
            // Direct memory has run out.
            SendFailure failure = SendFailure.notStored(ErrorCode.INTERNAL, "The batch could not be built: " + e);
            sends.forEach(send -> backlog.fail(send, failure));
            return null;
        }
    }

    private List<PendingSend> take(SendQueue queued, BatchBuilder builder) {
        List<PendingSend> sends = new ArrayList<>();
        long freeBytes = nextBytes(queued);
        for (PendingSend send = queued.peek(); send != null && send.sizeBytes <= freeBytes; send = queued.peek()) {
            if (!sends.isEmpty() && (send.alone || send.dueMs() != sends.get(0).dueMs())) {
                break;
            }
            queued.removeFirst();
            try {
                builder.add(Attributes.of(send.message, send.id, send.bornTimeMs), send.message.body());
                sends.add(send);
                freeBytes = send.alone ? 0 : freeBytes - send.sizeBytes;
            } catch (SluiceException invalid) {
                backlog.fail(send, SendFailure.notStored(invalid));
            }
        }
        return sends;
    }
}
