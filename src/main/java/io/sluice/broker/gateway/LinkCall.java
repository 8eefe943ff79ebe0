package io.sluice.broker.gateway;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.TransactionService;
import io.sluice.cluster.bus.NodeCall;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The calls with which a node serves its client from another node's broker. Each is that of {@link BrokerLink}. */
public final class LinkCall {
    /** How long a {@link #POLL} waits for something to say. */
    static final long POLL_MS = 5000;

    private static final long QUICK_MS = 3000;
    private static final long SLOW_MS = 15_000;

    /**
     * The client that a call is for. The calling node has authenticated it.
     *
     * @param link is unique
     */
    public record Origin(
            String link, InetSocketAddress from, @Nullable String user, String clientId) {}

    public record Send(Origin origin, long topicId, int queue, long dueMs, Batch batch) {}

    public record Prepare(Origin origin, long topicId, int queue, TransactionService.Half message) {}

    public record Decide(Origin origin, long id, String group, boolean commit) {}

    public record Recall(Origin origin, long topicId, String messageId, long dueMs) {}

    public record Receive(Origin origin, ReceiveRequest request) {}

    public record Settle(Origin origin, Settlement settlement) {}

    /** Keeps the link open, and waits for questions to the client. */
    public record Poll(Origin origin, Gateway.Description client) {}

    public record Checks(List<TransactionService.Check> checks) {}

    public record Done() {}

    static final NodeCall<LinkHost, Send, Appended> SEND = ordered(
            "link.send",
            Send.class,
            Appended.class,
            any -> SLOW_MS,
            (host, call) -> host.paced(
                    call.origin(), link -> link.send(call.topicId(), call.queue(), call.dueMs(), call.batch())));

    static final NodeCall<LinkHost, Prepare, Done> PREPARE = ordered(
            "link.prepare",
            Prepare.class,
            Done.class,
            any -> SLOW_MS,
            (host, call) -> host.paced(
                    call.origin(),
                    link -> link.prepare(call.topicId(), call.queue(), call.message())
                            .map(new Done())));

    static final NodeCall<LinkHost, Decide, TransactionService.Outcome> DECIDE = ordered(
            "link.decide",
            Decide.class,
            TransactionService.Outcome.class,
            any -> SLOW_MS,
            (host, call) -> host.of(call.origin()).decide(call.id(), call.group(), call.commit()));

    static final NodeCall<LinkHost, Recall, Done> RECALL = ordered(
            "link.recall",
            Recall.class,
            Done.class,
            any -> SLOW_MS,
            (host, call) -> host.of(call.origin())
                    .recall(call.topicId(), call.messageId(), call.dueMs())
                    .map(new Done()));

    static final NodeCall<LinkHost, Receive, MessageLeases> RECEIVE = ordered(
            "link.receive",
            Receive.class,
            MessageLeases.class,
            call -> call.request().limit() == 0 ? QUICK_MS + call.request().waitMs() : SLOW_MS,
            (host, call) -> host.of(call.origin()).receive(call.request(), () -> true));

    static final NodeCall<LinkHost, Settle, Settlement.Result> SETTLE = ordered(
            "link.settle",
            Settle.class,
            Settlement.Result.class,
            any -> SLOW_MS,
            (host, call) -> host.of(call.origin()).settle(call.settlement()));

    static final NodeCall<LinkHost, Poll, Checks> POLL =
            ordered("link.poll", Poll.class, Checks.class, any -> QUICK_MS + POLL_MS, LinkHost::poll);

    static final NodeCall<LinkHost, Origin, Done> CLOSE =
            ordered("link.close", Origin.class, Done.class, any -> QUICK_MS, LinkHost::close);

    public static final List<NodeCall<LinkHost, ?, ?>> ALL =
            List.of(SEND, PREPARE, DECIDE, RECALL, RECEIVE, SETTLE, POLL, CLOSE);

    private LinkCall() {}

    /** Or a message could overtake an earlier one of its message group, and a close the answers before it. */
    private static <Q, A> NodeCall<LinkHost, Q, A> ordered(
            String id,
            Class<Q> requestType,
            Class<A> responseType,
            ToLongFunction<Q> timeoutMs,
            BiFunction<LinkHost, Q, Future<A>> handler) {
        return new NodeCall<>(id, requestType, responseType, timeoutMs, handler, true);
    }
}
