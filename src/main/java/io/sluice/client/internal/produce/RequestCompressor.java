package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.CompressionPool;
import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Compression;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Consumer;

/** Compresses a pipeline's requests side by side. They are sent in their order, which keeps batches in sequence. */
final class RequestCompressor {
    private final Loop loop;
    private final Compression compression;
    private Future<?> previous = Future.succeededFuture();

    RequestCompressor(Loop loop, Compression compression) {
        this.loop = loop;
        this.compression = compression;
    }

    /** Sends at once if there is nothing to compress, and no earlier request to wait for. */
    void whenReady(List<ProducerBatch> request, Runnable send, Consumer<Throwable> fail) {
        Future<?> compressed =
                compress(request.stream().filter(each -> each.needsCompressing).toList());
        previous = previous.transform(sent -> compressed).andThen(done -> {
            if (done.succeeded()) {
                send.run();
            } else {
                fail.accept(done.cause());
            }
        });
    }

    private Future<?> compress(List<ProducerBatch> batches) {
        if (batches.isEmpty()) {
            return Future.succeededFuture();
        }
        List<Batch> plain = batches.stream().map(each -> each.batch).toList();
        return CompressionPool.run(
                        loop,
                        () -> plain.stream()
                                .map(each -> each.compressed(compression))
                                .toList())
                .andThen(done -> {
                    for (int i = 0; done.succeeded() && i < batches.size(); i++) {
                        batches.get(i).onCompressed(done.result().get(i));
                    }
                });
    }
}
