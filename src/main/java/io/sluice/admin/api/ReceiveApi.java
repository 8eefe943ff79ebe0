package io.sluice.admin.api;

import static io.sluice.admin.api.GroupApi.SUBSCRIPTION;

import io.sluice.admin.body.Acknowledgement;
import io.sluice.admin.body.Extension;
import io.sluice.admin.body.Receive;
import io.sluice.admin.body.Rejection;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.RoutePermission;
import io.sluice.model.ErrorCode;
import io.sluice.ops.message.ReceiveOps;
import io.sluice.ops.view.Deliveries;
import io.sluice.ops.view.MessageView.Encoding;
import io.sluice.ops.view.SettledView;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Objects;

/** The endpoints that consume as a group. */
final class ReceiveApi {
    private static final int MAX_RECEIPTS_BYTES = 256 << 10;

    /** Half of the connections, so that the rest of the API stays within reach. */
    private static final int MAX_WAITING = 512;

    private static final RoutePermission CONSUMER =
            http -> RequiredPermission.toConsume(http.name(), http.path("topic"));

    private final ReceiveOps receives;
    private final Budget bodies;
    private final Budget reads;
    private final Vertx vertx;
    private int waiting;
    private Future<Void> line = Future.succeededFuture();

    ReceiveApi(ReceiveOps receives, Budget bodies, Budget reads, Vertx vertx) {
        this.receives = receives;
        this.bodies = bodies;
        this.reads = reads;
        this.vertx = vertx;
    }

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.post(
                                SUBSCRIPTION + "/receive",
                                CONSUMER,
                                "Leases a group's next messages, waiting for some if asked.")
                        .accepting(Receive.class, bodies)
                        .answering(Deliveries.class, (http, body) -> new Poll(http, body).run()),
                Endpoint.post(SUBSCRIPTION + "/ack", CONSUMER, "Acknowledges messages that were received.")
                        .accepting(Acknowledgement.class, bodies, MAX_RECEIPTS_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(
                                SettledView.class,
                                (http, body) -> settle(http, body.receipts(), Settlement.Answer.ACK)),
                Endpoint.post(SUBSCRIPTION + "/extend", CONSUMER, "Gives more time for messages that were received.")
                        .accepting(Extension.class, bodies, MAX_RECEIPTS_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(
                                SettledView.class,
                                (http, body) ->
                                        settle(http, body.receipts(), Settlement.Answer.extend(body.ackTimeoutMs()))),
                Endpoint.post(
                                SUBSCRIPTION + "/nack",
                                CONSUMER,
                                "Fails messages that were received, so that they are retried.")
                        .accepting(Rejection.class, bodies, MAX_RECEIPTS_BYTES, ErrorCode.INVALID_REQUEST)
                        .answering(
                                SettledView.class,
                                (http, body) -> settle(
                                        http,
                                        body.receipts(),
                                        Settlement.Answer.fail(Objects.requireNonNullElse(
                                                body.error(), "The consumer rejected it.")))));
    }

    private Future<SettledView> settle(Exchange http, List<String> receipts, Settlement.Answer answer) {
        return receives.settle(http.name(), http.path("topic"), receipts, answer);
    }

    /** One request, which takes and waits by turns. It holds none of a budget while it waits. */
    private final class Poll {
        private final Exchange http;
        private final ReceiveOps.Consumer consumer;
        private final int limit;
        private final long waitMs;
        private Promise<Void> woken = Promise.promise();
        private boolean over;

        Poll(Exchange http, Receive body) {
            this.http = http;
            this.consumer = body.toConsumer(http.name(), http.path("topic"), http.peerAddress());
            this.limit = body.checkedLimit();
            this.waitMs = body.checkedWaitMs();
        }

        Future<Deliveries> run() {
            if (waitMs == 0) {
                over = true;
                return take();
            }
            if (waiting >= MAX_WAITING) {
                throw ErrorCode.UNAVAILABLE.exception(
                        MAX_WAITING + " requests wait for messages here, which is the limit.");
            }
            waiting++;
            long timer = vertx.setTimer(waitMs, late -> end());
            http.onInterruption(this::end);
            return take().andThen(done -> {
                waiting--;
                vertx.cancelTimer(timer);
            });
        }

        private Future<Deliveries> take() {
            http.release();
            return http.reserve(reads, MessageApi.READ_BYTES).compose(room -> read());
        }

        private Future<Deliveries> read() {
            if (http.response().closed()) {
                return Future.failedFuture(ErrorCode.CLOSED.exception("The client has gone."));
            }
            return receives.take(consumer, limit, Encoding.AUTO)
                    .compose(taken -> over || !taken.items().isEmpty() ? Future.succeededFuture(taken) : await(taken));
        }

        private Future<Deliveries> await(Deliveries none) {
            http.release();
            Promise<Void> wake = Promise.promise();
            woken = wake;
            receives.await(consumer).onComplete(done -> wake.tryComplete());
            return wake.future()
                    .compose(done -> over ? Future.succeededFuture() : reserveInLine())
                    .compose(room -> over ? Future.succeededFuture(none) : read());
        }

        /** Polls wake together, and there may be more of them than the budget lets wait. So they ask one by one. */
        private Future<Void> reserveInLine() {
            Future<Void> reserved = line.transform(before -> over
                    ? Future.succeededFuture()
                    : http.reserve(reads, MessageApi.READ_BYTES).mapEmpty());
            line = Future.future(next -> reserved.onComplete(done -> vertx.runOnContext(later -> next.complete())));
            return reserved;
        }

        private void end() {
            over = true;
            woken.tryComplete();
        }
    }
}
