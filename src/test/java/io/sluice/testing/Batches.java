package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.model.Attributes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.BatchCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Batches of text, on the heap. */
public final class Batches {
    public static final UnpooledByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private Batches() {}

    public static Batch of(List<String> bodies) {
        BatchBuilder builder = new BatchBuilder();
        bodies.forEach(body -> builder.add(new Attributes("", 0, null, null, Map.of(), 0, 0), body.getBytes(UTF_8)));
        return builder.build(HEAP);
    }

    public static Batch of(String... bodies) {
        return of(List.of(bodies));
    }

    public static List<String> bodies(Batch batch) {
        List<String> bodies = new ArrayList<>();
        for (BatchCursor cursor = batch.cursor(); cursor.next(); ) {
            bodies.add(new String(cursor.body(), UTF_8));
        }
        return bodies;
    }
}
