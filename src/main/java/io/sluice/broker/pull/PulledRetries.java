package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.PullService;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Consumption;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code %RETRY%group} for one of the group's members. A pull leases retries of the topics that the member reads, and
 * numbers them on from the offset that it names. A commit acknowledges those below its offset. Pulls come on the
 * member's event loop, and the rest on any.
 */
final class PulledRetries {
    /** Clients commit every 5 s in each queue that they have. One that is silent for this long has lost this one. */
    private static final long IDLE_MS = 30_000;

    private static final PopTerms TERMS = new PopTerms(SubscriptionSettings.DEFAULT_RETRIES, PopTerms.Kind.RETRIES);

    private record Pulled(long topicId, long leaseId) {}

    private final Group group;
    private final CallerContext caller;
    private final ConsumerServices services;
    private final LeaseService leases;
    private final NavigableMap<Long, Pulled> pulled = new TreeMap<>();

    /** Each member starts far from any other, so that a late commit of a former owner acknowledges nothing here. */
    private long nextOffset = (long) ThreadLocalRandom.current().nextInt(1 << 20) << 24;

    /** Changes whenever the client goes on from another place, which outdates the pulls that are under way. */
    private int generation;

    private int turn;
    private long usedAtMs;
    private boolean isWatched;

    PulledRetries(Group group, CallerContext caller, ConsumerServices services, LeaseService leases) {
        this.group = group;
        this.caller = caller;
        this.services = services;
        this.leases = leases;
    }

    /** Gives back what is not acknowledged, and returns an offset that no earlier commit can reach. */
    synchronized long restart() {
        generation++;
        settle(pulled, Settlement.Answer.GIVE_BACK);
        return nextOffset;
    }

    synchronized Future<?> commit(long offset) {
        usedAtMs = services.fetcher().runningMs();
        return offset > nextOffset
                ? Future.succeededFuture()
                : settle(pulled.headMap(offset, false), Settlement.Answer.ACK);
    }

    /** A pull from an earlier offset means that a response was lost. Returns the generation of the pull. */
    synchronized int seek(long offset) {
        usedAtMs = services.fetcher().runningMs();
        settle(offset > nextOffset ? pulled : pulled.tailMap(offset, true), Settlement.Answer.GIVE_BACK);
        nextOffset = offset;
        return ++generation;
    }

    /** By the id of each topic here that the member reads, its filter. One that names none reads all the group's. */
    Map<Long, Filter> sources(Map<String, Filter> interests) {
        Map<Long, Filter> sources = new TreeMap<>();
        if (interests.isEmpty()) {
            services.groups().topicIds(group.id()).forEach(id -> sources.put(id, Filter.ALL));
        }
        interests.forEach((name, filter) ->
                Stream.ofNullable(services.topics().find(name)).forEach(topic -> sources.put(topic.id(), filter)));
        return sources;
    }

    /** Whether the topic has retries that are not acknowledged. They may be out already. */
    boolean hasAny(long topicId) {
        QueueKey queue = GroupTopics.retries(group.id(), topicId);
        return services.offsets().position(group, queue)
                < services.fetcher().range(queue).max();
    }

    /**
     * From the first topic that has any for this member. The topics take turns at being asked first. Completes with
     * how many messages the sink was given.
     */
    Future<Integer> take(int pullGeneration, Map<Long, Filter> sources, PullService.Request request, MessageSink sink) {
        List<Long> topicIds =
                new ArrayList<>(sources.keySet().stream().filter(this::hasAny).toList());
        Collections.rotate(topicIds, turn++);
        Future<Integer> taken = Future.succeededFuture(0);
        for (long topicId : topicIds) {
            Filter filter = sources.getOrDefault(topicId, Filter.ALL);
            ReceiveRequest receive = ReceiveRequest.over(
                    caller.address(),
                    group.name(),
                    topicId,
                    filter,
                    StartAt.DEFAULT,
                    request.maxMessages(),
                    Limits.MAX_LEASE_MS,
                    TERMS);
            taken = taken.compose(
                    count -> count > 0 ? Future.succeededFuture(count) : take(pullGeneration, receive, request, sink));
        }
        return taken;
    }

    private Future<Integer> take(
            int pullGeneration, ReceiveRequest receive, PullService.Request request, MessageSink sink) {
        return leases.receive(receive, () -> isCurrent(pullGeneration))
                .compose(got -> got.leases().isEmpty()
                        ? Future.succeededFuture(0)
                        : services.fetcher()
                                .onWorker(() -> write(got.leases(), receive, request, sink))
                                .onFailure(failure -> leases.giveBack(receive, got.leases()))
                                .map(written -> keep(pullGeneration, written, request.offset())));
    }

    private synchronized boolean isCurrent(int pullGeneration) {
        return generation == pullGeneration && caller.isOpen();
    }

    /** It may have to compress a body again, which is too slow for an event loop. */
    private List<Pulled> write(
            List<MessageLeases.Leased> got, ReceiveRequest receive, PullService.Request request, MessageSink sink) {
        Map<String, String> topic = Map.of(
                RetryProperties.TOPIC, services.topics().get(receive.topicId()).name());
        List<Pulled> written = new ArrayList<>();
        long bytes = 0;
        for (MessageLeases.Leased lease : got) {
            QueuedMessage message = lease.queued(lease.attempt() - 1).at(0, request.offset() + written.size());
            if (!written.isEmpty() && bytes + message.body().readableBytes() > request.maxBytes()) {
                leases.giveBack(receive, got.subList(got.indexOf(lease), got.size()));
                break;
            }
            try {
                bytes += sink.add(message.with(message.attributes().with(lease.attempt() - 1, topic)));
                written.add(new Pulled(receive.topicId(), lease.id()));
            } catch (SluiceException notForThisClient) {
                Settlement.Answer giveUp =
                        new Settlement.Answer(Settlement.Kind.FAIL, notForThisClient.getMessage(), Consumption.GIVE_UP);
                leases.settle(new Settlement(group.name(), receive.topicId(), List.of(lease.id()), giveUp));
            }
        }
        return written;
    }

    private synchronized int keep(int pullGeneration, List<Pulled> written, long fromOffset) {
        NavigableMap<Long, Pulled> numbered = new TreeMap<>();
        written.forEach(each -> numbered.put(fromOffset + numbered.size(), each));
        if (!isCurrent(pullGeneration)) {
            settle(numbered, Settlement.Answer.GIVE_BACK);
            throw ErrorCode.NOT_OWNER.exception("A later request has replaced this pull.");
        }
        pulled.putAll(numbered);
        usedAtMs = services.fetcher().runningMs();
        nextOffset = fromOffset + written.size();
        if (!isWatched) {
            watch();
        }
        return written.size();
    }

    private synchronized void watch() {
        if (services.fetcher().runningMs() - usedAtMs > IDLE_MS) {
            settle(pulled, Settlement.Answer.GIVE_BACK);
        }
        isWatched = !pulled.isEmpty();
        if (isWatched) {
            services.fetcher().after(IDLE_MS / 6, this::watch);
        }
    }

    /** Also removes them. */
    private Future<?> settle(Map<Long, Pulled> some, Settlement.Answer answer) {
        Map<Long, List<Long>> byTopic = some.values().stream()
                .collect(Collectors.groupingBy(
                        Pulled::topicId, Collectors.mapping(Pulled::leaseId, Collectors.toList())));
        some.clear();
        Promise<Void> settled = Promise.promise();
        Context asker = Objects.requireNonNullElse(Vertx.currentContext(), caller.context());
        Future.join(byTopic.entrySet().stream()
                        .map(each ->
                                leases.settle(new Settlement(group.name(), each.getKey(), each.getValue(), answer)))
                        .toList())
                .onComplete(done -> asker.runOnContext(back -> settled.complete(null, done.cause())));
        return settled.future();
    }
}
