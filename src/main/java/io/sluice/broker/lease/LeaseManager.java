package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds a group's queues of one topic, and lends their messages. It is either the member that stands in for all who
 * borrow under one name, or the <em>pool</em>, from which all the members of a shared group borrow.
 */
final class LeaseManager implements Member.Assigned {
    private static final int MAX_LOANS = 10_000;
    private static final int MAX_POOL_LOANS = 50_000;
    private static final int MAX_BYTES = 1 << 20;

    /** With the largest message on top of this, an answer still fits in a frame. */
    private static final int MAX_FRAME_BYTES = 512 << 10;

    private static final int MAX_READS_PER_REQUEST = 64;
    private static final long DEFAULT_TIMEOUT_MS = 30_000;
    private static final long MAX_WAIT_MS = 10_000;
    private static final long LEAVE_AFTER_MS = 30_000;

    /** The pool has no address, and reads with each request's filter. */
    record Identity(String id, String name, @Nullable InetSocketAddress address, long topicId, Filter filter) {
        static Identity pool(long topicId) {
            return new Identity("shared", "", null, topicId, Filter.ALL);
        }

        /** The id is the same on every broker, so that they deal their queues alike. */
        static Identity named(String name, ReceiveRequest first) {
            return new Identity(
                    Names.checkClientId("http@" + name),
                    name,
                    first.caller(),
                    first.topicId(),
                    Filter.parse(first.tags()));
        }
    }

    private final Identity identity;
    private final LeaseServices tools;
    private final OwnedQueues holdings;

    /** In the order of their next turns. */
    private final Map<Integer, SharedQueue> lines = new LinkedHashMap<>();

    private final Map<Promise<MessageLeases>, ReceiveLimits> waiting = new HashMap<>();
    private SubscriptionConfig terms;
    private Future<?> lastRequest = Future.succeededFuture();
    private long usedAtMs;
    private boolean over;

    LeaseManager(
            Identity identity,
            SubscriptionConfig terms,
            LeaseServices tools,
            Function<Member.Assigned, OwnedQueues> holdings) {
        this.identity = identity;
        this.terms = terms;
        this.tools = tools;
        this.usedAtMs = tools.consumer().fetcher().runningMs();
        this.holdings = holdings.apply(this);
    }

    @Override
    public String id() {
        return identity.id();
    }

    @Override
    public String name() {
        return identity.name();
    }

    @Override
    public @Nullable InetSocketAddress address() {
        return identity.address();
    }

    @Override
    public long topicId() {
        return identity.topicId();
    }

    @Override
    public boolean isPool() {
        return identity.address() == null;
    }

    @Override
    public Filter filter() {
        return identity.filter();
    }

    @Override
    public Presence.Kind kind() {
        return Presence.Kind.HTTP;
    }

    @Override
    public void onSteer(SubscriptionConfig next) {
        onOwnLoop(() -> {
            terms = next;
            lines.values().forEach(SharedQueue::steer);
        });
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            SharedQueue line = new SharedQueue(holdings.take(queue, token, terms), this, tools);
            lines.put(queue, line);
            line.open();
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            if (holdings.find(queue, token) != null) {
                Objects.requireNonNull(lines.get(queue)).revoke();
            }
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(() -> leave("was ended: " + reason.getMessage()));
    }

    /** Keeps a named one in its group, or throws if the request does not suit it. */
    void attend(ReceiveRequest request) {
        if (!Filter.parse(request.tags()).equals(filter())) {
            throw new SluiceException(
                    ErrorCode.IN_USE,
                    "The member %s reads with the filter %s. Ask for that, or give another member's name."
                            .formatted(Text.quote(name()), Text.quote(filter().toString())));
        }
        usedAtMs = tools.consumer().fetcher().runningMs();
    }

    Future<MessageLeases> serve(ReceiveRequest request) {
        usedAtMs = tools.consumer().fetcher().runningMs();
        int bytes = request.member() == null ? MAX_FRAME_BYTES : MAX_BYTES;
        ReceiveLimits wanted = new ReceiveLimits(
                Filter.parse(request.tags()), request.limit(), bytes, timeoutMs(request), request.pop());
        if (request.limit() == 0) {
            checkRoom();
            return await(wanted, request.waitMs());
        }
        List<SharedQueue.Lent> lent = new ArrayList<>();
        Future<?> read = lastRequest.transform(done -> lend(wanted, lent, MAX_READS_PER_REQUEST));
        lastRequest = read;
        // The next request need not wait for these leases to be synced.
        return read.compose(done ->
                        Future.all(lent.stream().map(SharedQueue.Lent::kept).toList()))
                .map(kept -> new MessageLeases(
                        lent.stream().flatMap(each -> each.loans().stream()).toList(), false));
    }

    SubscriptionConfig terms() {
        return terms;
    }

    OwnedQueues holdings() {
        return holdings;
    }

    /** Ends the waits of those that the queue has something for. */
    void wake(SharedQueue queue) {
        if (!waiting.isEmpty()) {
            waiting.entrySet().stream()
                    .filter(each -> queue.isReady(each.getValue()))
                    .map(Map.Entry::getKey)
                    .toList()
                    .forEach(each -> each.tryComplete(MessageLeases.READY));
        }
    }

    boolean isOver() {
        return over;
    }

    boolean isIdle() {
        if (!waiting.isEmpty() || loans() > 0) {
            usedAtMs = tools.consumer().fetcher().runningMs();
        }
        return tools.consumer().fetcher().runningMs() - usedAtMs > LEAVE_AFTER_MS;
    }

    /** As {@link OwnedQueues#leave}. */
    Future<?> leave(String how) {
        over = true;
        Future<?> left = holdings.leave(how);
        lines.values().forEach(SharedQueue::close);
        lines.clear();
        List.copyOf(waiting.keySet()).forEach(each -> each.tryComplete(MessageLeases.NONE));
        return left;
    }

    private Future<Void> lend(ReceiveLimits wanted, List<SharedQueue.Lent> lent, int readsLeft) {
        int room = Math.min(wanted.count(), lent.isEmpty() ? checkRoom() : room());
        SharedQueue line = room <= 0 || readsLeft == 0 || wanted.bytes() <= 0 ? null : nextReady(wanted);
        if (line == null) {
            return Future.succeededFuture();
        }
        return line.lend(wanted.atMost(room))
                .compose(
                        more -> {
                            if (!more.loans().isEmpty()) {
                                lent.add(more);
                            }
                            return lend(wanted.less(more.loans()), lent, readsLeft - 1);
                        },
                        failure -> lent.isEmpty() ? Future.failedFuture(failure) : Future.succeededFuture());
    }

    private @Nullable SharedQueue nextReady(ReceiveLimits wanted) {
        for (Map.Entry<Integer, SharedQueue> each : lines.entrySet()) {
            SharedQueue line = each.getValue();
            if (line.isReady(wanted)) {
                int queue = each.getKey();
                lines.remove(queue);
                lines.put(queue, line);
                return line;
            }
        }
        return null;
    }

    private Future<MessageLeases> await(ReceiveLimits wanted, long waitMs) {
        if (over || lines.values().stream().anyMatch(line -> line.isReady(wanted))) {
            return Future.succeededFuture(over ? MessageLeases.NONE : MessageLeases.READY);
        }
        Vertx vertx = tools.context().owner();
        Promise<MessageLeases> woken = Promise.promise();
        long timer = vertx.setTimer(
                Math.max(1, Math.min(waitMs, MAX_WAIT_MS)), late -> woken.tryComplete(MessageLeases.NONE));
        waiting.put(woken, wanted);
        return woken.future().andThen(done -> {
            waiting.remove(woken);
            vertx.cancelTimer(timer);
        });
    }

    private long timeoutMs(ReceiveRequest request) {
        Long set = terms.settings().timeoutMs();
        if (request.timeoutMs() > 0) {
            return request.timeoutMs();
        }
        return set == null || set == 0 ? DEFAULT_TIMEOUT_MS : set;
    }

    private int checkRoom() {
        if (room() <= 0) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "Too much is unacknowledged: a broker lends a member %s, a shared group %s, and %s in all."
                            .formatted(MAX_LOANS, MAX_POOL_LOANS, InFlightTable.MAX_LOANS));
        }
        return room();
    }

    private int room() {
        return Math.min(
                (isPool() ? MAX_POOL_LOANS : MAX_LOANS) - loans(),
                tools.ledger().room());
    }

    private int loans() {
        return lines.values().stream().mapToInt(SharedQueue::loans).sum();
    }

    private void onOwnLoop(Runnable step) {
        tools.context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
