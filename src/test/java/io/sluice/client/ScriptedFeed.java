package io.sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.wire.Body;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.Subscribe;
import java.util.List;
import java.util.Map;

/** The broker's side of one subscription, in which the member is granted queue 0. */
record ScriptedFeed(Request request, Subscribe subscribe, long token) {
    static final long STORE_TIME_MS = 2_000;

    static ScriptedFeed accept(ScriptedServer server, long offset) throws InterruptedException {
        Request request = server.next(Call.SUBSCRIBE);
        request.answer(Body.EMPTY);
        return new ScriptedFeed(request, request.read(Subscribe::read), 0).grant(offset);
    }

    /** Each text is a message's body and its tag. */
    static Batch batch(String... texts) {
        BatchBuilder builder = new BatchBuilder();
        for (String text : texts) {
            builder.add(new Attributes("AB", 1_000, text, "key", Map.of("p", "v"), 0, 0), text.getBytes(UTF_8));
        }
        return builder.buildOnHeap(Compression.NONE);
    }

    ScriptedFeed grant(long offset) {
        request.push(Call.GRANT, new QueueGrant(subscribe.subscription(), 0, token + 1, offset));
        return new ScriptedFeed(request, subscribe, token + 1);
    }

    Deliver deliver(long firstOffset, String... texts) {
        return deliver(firstOffset + texts.length, new StoredBatch(firstOffset, STORE_TIME_MS, batch(texts)));
    }

    Deliver deliver(long nextOffset, StoredBatch item) {
        Deliver deliver = new Deliver(subscribe.subscription(), 0, token, nextOffset, List.of(item));
        request.push(Call.DELIVER, deliver);
        return deliver;
    }

    void revoke() {
        request.push(Call.REVOKE, new Revoke(subscribe.subscription(), 0, token));
    }
}
