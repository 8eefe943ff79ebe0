package io.sluice.broker.lease;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.Presence;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.MessageType;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds a group's queues of one topic, and leases their messages. It is a gRPC consumer, the member that stands for all
 * HTTP callers with one name, or the <em>pool</em>. The pool serves all members of a shared group, and pulls of
 * retries.
 */
final class LeaseManager extends AssignedMember {
    private static final int MAX_LEASES = 10_000;
    private static final int MAX_POOL_LEASES = 50_000;
    private static final int MAX_BYTES = 1 << 20;

    /** With the largest message on top of this, an answer still fits in a frame. */
    private static final int MAX_FRAME_BYTES = 512 << 10;

    private static final int MAX_READS_PER_REQUEST = 64;
    private static final long DEFAULT_TIMEOUT_MS = 30_000;
    private static final long MAX_WAIT_MS = 10_000;
    private static final long LEAVE_AFTER_MS = 30_000;

    private final LeaseServices tools;
    private final Fetcher fetcher;
    private final Presence.Kind kind;
    private final LiteInterests liteInterests;

    /** In the order of their next turns. */
    private final Map<Integer, SharedQueue> sharedQueues = new LinkedHashMap<>();

    private final Map<Promise<MessageLeases>, ReceiveLimits> waiting = new HashMap<>();

    private Future<?> lastRequest = Future.succeededFuture();
    private long usedAtMs;

    LeaseManager(Identity identity, Presence.Kind kind, Group group, LeaseServices tools) {
        super(identity, group, tools.consumer());
        this.kind = kind;
        this.tools = tools;
        this.fetcher = tools.consumer().fetcher();
        this.usedAtMs = fetcher.runningMs();
        this.liteInterests = new LiteInterests(usedAtMs);
    }

    /** The pool has no address, and reads with each request's filter. */
    static Identity pool(long topicId) {
        return new Identity("shared", "", null, topicId, Filter.ALL);
    }

    /** The id is the same on every broker, so that they assign their queues alike. */
    static Identity named(String name, ReceiveRequest first) {
        String id = first.isGrpc() ? name : "http@" + name;
        return new Identity(Names.checkClientId(id), name, first.caller(), first.topicId(), first.tags());
    }

    @Override
    public boolean isPool() {
        return address() == null;
    }

    @Override
    public Presence.Kind kind() {
        return kind;
    }

    @Override
    protected void configure() {
        sharedQueues.values().forEach(SharedQueue::configure);
    }

    @Override
    protected void open(OwnedQueues.Held held) {
        SharedQueue queue = new SharedQueue(held, this, tools);
        sharedQueues.put(held.number(), queue);
        queue.open();
    }

    @Override
    protected void revoke(OwnedQueues.Held held) {
        Objects.requireNonNull(sharedQueues.get(held.number())).revoke();
    }

    @Override
    protected void drop(OwnedQueues.Held held) {
        Objects.requireNonNull(sharedQueues.get(held.number())).close();
    }

    @Override
    protected void close(@Nullable SluiceException reason) {
        sharedQueues.values().forEach(SharedQueue::close);
        sharedQueues.clear();
        List.copyOf(waiting.keySet()).forEach(each -> each.tryComplete(MessageLeases.NONE));
    }

    /** Keeps a named one in its group, or throws if the request does not suit it. */
    void keepAlive(ReceiveRequest request) {
        if (!request.tags().equals(filter())) {
            throw ErrorCode.IN_USE.exception(
                    "The member %s reads with the filter %s. Ask for that, or give another member's name."
                            .formatted(Text.quote(name()), Text.quote(filter().toString())));
        }
        usedAtMs = fetcher.runningMs();
    }

    Future<MessageLeases> serve(ReceiveRequest request) {
        usedAtMs = fetcher.runningMs();
        if (!request.isForRetries()) {
            sharedQueues.values().forEach(SharedQueue::begin);
        }
        int bytes = request.member() == null ? MAX_FRAME_BYTES : MAX_BYTES;
        if (messageType() == MessageType.LITE) {
            liteInterests.note(request, usedAtMs);
        }
        ReceiveLimits wanted = new ReceiveLimits(
                request.tags(), request.limit(), bytes, timeoutMs(request), request.pop(), request.liteTopics());
        if (request.limit() == 0) {
            checkRoom();
            return await(wanted, request.waitMs());
        }
        List<QueueLeases.Granted> granted = new ArrayList<>();
        Future<?> read = lastRequest.transform(done -> grant(wanted, granted, MAX_READS_PER_REQUEST));
        lastRequest = read;
        // The next request need not wait for these leases to be synced.
        return read.compose(done -> Future.all(
                        granted.stream().map(QueueLeases.Granted::kept).toList()))
                .onFailure(notKept -> granted.forEach(each -> each.undo().run()))
                .map(kept -> new MessageLeases(
                        granted.stream().flatMap(each -> each.leases().stream()).toList(), false));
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

    /** Each lite topic keeps its order, whatever the subscription says. */
    SubscriptionSettings.Order order() {
        return messageType() == MessageType.LITE ? SubscriptionSettings.Order.FIFO : config().order();
    }

    /** Call it every so often. */
    void skipUnwantedLiteTopics() {
        liteInterests.expire(fetcher.runningMs());
        sharedQueues.values().forEach(queue -> queue.skipUnwantedLiteTopics(liteInterests::isWanted));
    }

    boolean isIdle() {
        if (!waiting.isEmpty() || leases() > 0) {
            usedAtMs = fetcher.runningMs();
        }
        return fetcher.runningMs() - usedAtMs > LEAVE_AFTER_MS;
    }

    private Future<Void> grant(ReceiveLimits wanted, List<QueueLeases.Granted> granted, int readsLeft) {
        int room = Math.min(wanted.count(), granted.isEmpty() ? checkRoom() : room());
        SharedQueue sharedQueue = room <= 0 || readsLeft == 0 || wanted.bytes() <= 0 ? null : nextReady(wanted);
        if (sharedQueue == null) {
            return Future.succeededFuture();
        }
        return sharedQueue
                .grant(wanted.atMost(room))
                .compose(
                        more -> {
                            if (!more.leases().isEmpty()) {
                                granted.add(more);
                            }
                            return grant(wanted.less(more.leases()), granted, readsLeft - 1);
                        },
                        failure -> granted.isEmpty() ? Future.failedFuture(failure) : Future.succeededFuture());
    }

    private MessageType messageType() {
        OpenTopic topic = tools.consumer().topics().find(topicId());
        return topic == null ? MessageType.MIXED : topic.topic().profile().messageType();
    }

    /** A priority topic's queues are read from the highest down, which begins with its retries. Others take turns. */
    private @Nullable SharedQueue nextReady(ReceiveLimits wanted) {
        if (messageType() == MessageType.PRIORITY) {
            return sharedQueues.entrySet().stream()
                    .filter(each -> each.getValue().isReady(wanted))
                    .max(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .orElse(null);
        }
        for (Map.Entry<Integer, SharedQueue> each : sharedQueues.entrySet()) {
            SharedQueue sharedQueue = each.getValue();
            if (sharedQueue.isReady(wanted)) {
                int queue = each.getKey();
                sharedQueues.remove(queue);
                sharedQueues.put(queue, sharedQueue);
                return sharedQueue;
            }
        }
        return null;
    }

    private Future<MessageLeases> await(ReceiveLimits wanted, long waitMs) {
        if (isOver() || sharedQueues.values().stream().anyMatch(sharedQueue -> sharedQueue.isReady(wanted))) {
            return Future.succeededFuture(isOver() ? MessageLeases.NONE : MessageLeases.READY);
        }
        Promise<MessageLeases> woken = Promise.promise();
        Runnable cancel = fetcher.after(Math.min(waitMs, MAX_WAIT_MS), () -> woken.tryComplete(MessageLeases.NONE));
        waiting.put(woken, wanted);
        return woken.future().andThen(done -> {
            waiting.remove(woken);
            cancel.run();
        });
    }

    private long timeoutMs(ReceiveRequest request) {
        Long set = config().settings().timeoutMs();
        if (request.timeoutMs() > 0) {
            return request.timeoutMs();
        }
        return set == null || set == 0 ? DEFAULT_TIMEOUT_MS : set;
    }

    private int checkRoom() {
        if (room() <= 0) {
            throw ErrorCode.LIMIT_REACHED.exception("""
Too many messages are unacknowledged. A broker leases at most %s to a member, %s to a shared group and %s in all. \
Acknowledge some before receiving more.\
""".formatted(MAX_LEASES, MAX_POOL_LEASES, HeapLimit.LEASES.max()));
        }
        return room();
    }

    private int room() {
        return Math.min(
                (isPool() ? MAX_POOL_LEASES : MAX_LEASES) - leases(),
                tools.inFlight().room());
    }

    private int leases() {
        return sharedQueues.values().stream().mapToInt(SharedQueue::leases).sum();
    }
}
