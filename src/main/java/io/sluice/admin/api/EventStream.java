package io.sluice.admin.api;

import io.sluice.admin.body.Json;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Exchange;
import io.sluice.model.SluiceException;
import io.sluice.ops.message.TopicTail;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link TopicTail} as server-sent events. A round is read only when the one before has reached the socket. */
final class EventStream implements TopicTail.Listener {
    static final String MEDIA_TYPE = "text/event-stream";

    private static final long KEEP_ALIVE_MS = 15_000;

    /** The data of a {@code broker} event; without an error it answers again. */
    private record BrokerState(String broker, @Nullable String error) {}

    private record Ended(String code, String detail) {}

    private final Exchange http;
    private final TopicTail tail;
    private final Budget budget;
    private final Vertx vertx;
    private final Promise<Void> over = Promise.promise();

    /** The tail's own is ahead of this while a round is on its way. */
    private String writtenCursor;

    EventStream(Exchange http, TopicTail tail, Budget budget, Vertx vertx) {
        this.http = http;
        this.tail = tail;
        this.budget = budget;
        this.vertx = vertx;
        this.writtenCursor = tail.cursor();
    }

    /** Completes when the stream has ended. */
    Future<Void> run() {
        http.response()
                .setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE)
                .putHeader("X-Accel-Buffering", "no");
        if (http.response().closed() || http.isHead()) {
            return http.response().end();
        }
        long timer = vertx.setPeriodic(KEEP_ALIVE_MS, tick -> keepAlive());
        http.onInterruption(this::end);
        keepAlive();
        tail.start(this);
        return over.future().andThen(done -> vertx.cancelTimer(timer));
    }

    @Override
    public Future<?> onReadable(Supplier<Future<List<TopicTail.Event>>> read) {
        return budget.claim(MessageApi.READ_BYTES)
                .compose(claim -> read.get()
                        .compose(events -> http.onWorker(() -> encode(events)))
                        .compose(text -> {
                            claim.shrinkTo(text.length());
                            writtenCursor = tail.cursor();
                            return text.length() == 0 ? Future.succeededFuture() : write(text);
                        })
                        .andThen(done -> claim.release()));
    }

    @Override
    public void onBroker(String broker, @Nullable String error) {
        write(event(Buffer.buffer("event: broker\n"), new BrokerState(broker, error)));
    }

    @Override
    public void onEnded(SluiceException reason) {
        write(event(Buffer.buffer("event: end\n"), new Ended(reason.code().name(), reason.getMessage())));
        end();
    }

    /** Its id lets a client that has had no message yet resume without a gap. */
    private void keepAlive() {
        if (!http.response().writeQueueFull()) {
            write(Buffer.buffer(": keep-alive\nid: " + writtenCursor + "\n\n"));
        }
    }

    private Future<Void> write(Buffer text) {
        return over.future().isComplete()
                ? Future.succeededFuture()
                : http.response().write(text).onFailure(gone -> end());
    }

    private void end() {
        tail.close();
        if (over.tryComplete() && !http.response().closed()) {
            http.response().end();
        }
    }

    private static Buffer encode(List<TopicTail.Event> events) {
        Buffer text = Buffer.buffer();
        events.forEach(each -> event(text.appendString("id: " + each.cursor() + "\n"), each.message()));
        return text;
    }

    /** JSON as it is written here has no line break. */
    private static Buffer event(Buffer head, Record data) {
        return head.appendString("data: ").appendBytes(Json.write(data)).appendString("\n\n");
    }
}
