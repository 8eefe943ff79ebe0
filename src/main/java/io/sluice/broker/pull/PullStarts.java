package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.group.Selector;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a consumer goes on in a queue: the query for its group's offset, and the first pull that follows. */
public record PullStarts(
        CallerContext caller, boolean isSideChannel, ConsumerServices services, PullMembers members, EndQueries ends) {
    /** The C++ client gives up after 5 s, and then jumps to the end of the queue. */
    private static final long ANSWER_WITHIN_MS = 1000;

    /** As {@link OffsetService#position}. */
    Future<@Nullable Long> query(String name, OpenTopic topic, QueueKey queue) {
        Group group = services.groups().find(name);
        PullMember member = group == null ? null : members.find(group, queue);
        if (group != null && queue.equals(GroupTopics.retryTopic(group.id()))) {
            return Future.succeededFuture(member == null ? 0 : member.retries().restart());
        }
        Future<@Nullable Long> offset =
                group == null ? Future.succeededFuture() : position(group, topic, queue, member);
        return offset.<@Nullable Long>map(found -> {
            // A push consumer that asks for the end next has given up waiting for this answer.
            if (found == null || (member != null && member.heartbeat().isPushed())) {
                ends.noteOffsetQuery(client(), queue, name);
            }
            if (found == null && member != null) { // it has no offset, and chooses its start
                member.notePlace(queue, member.readAtMs(queue), true, member.deliveredTo(queue));
            }
            return found;
        });
    }

    /** Whether only a heartbeat that has yet to come can tell if this pull is a broadcast consumer's default start. */
    boolean needsHeartbeat(String group, QueueKey queue, long offset) {
        return members.find(group) == null
                && offset > 0
                && ends.of(client(), queue, group, offset) == EndQueries.Prelude.END
                && services.starts().isYoung(queue, services.fetcher().nowMs());
    }

    /** Completes with the offset that a pull is to go on from, which is its own unless it applies the default start. */
    Future<Long> correct(String name, OpenTopic topic, QueueKey queue, long offset) {
        EndQueries.Prelude prelude = ends.of(client(), queue, name, offset);
        PullMember member = members.find(name);
        Future<Long> start = Future.succeededFuture(offset);
        if (offset == OffsetService.UNKNOWN_OFFSET || prelude == EndQueries.Prelude.OFFSET_THEN_END) {
            boolean isDefault = prelude == EndQueries.Prelude.OFFSET_THEN_END
                    || (member != null && member.heartbeat().startsAtEnd());
            start = services.groups()
                    .findOrCreate(name, causedBy(name))
                    .compose(group -> subscribe(group, topic)
                            .compose(subscription -> start(group, topic, subscription, isDefault))
                            .map(done -> Math.min(offset, resume(group, topic, queue, member))));
        } else if (prelude == EndQueries.Prelude.END
                && member != null
                && member.readsAlone()
                && member.heartbeat().isPushed()) {
            start = subscribe(member.group(), topic)
                    .compose(subscription -> services.starts()
                            .startAlone(subscription, queue, member.subscribedAtMs(topic.name()), offset));
        }
        return start.onSuccess(next -> ends.forget(client(), queue, name));
    }

    /** For a pop that asks for the last offset. */
    Future<?> startByDefault(Group group, OpenTopic topic) {
        return services.offsets().committed(group, topic.queue(0)) != null
                ? Future.succeededFuture()
                : subscribe(group, topic).compose(subscription -> start(group, topic, subscription, true));
    }

    Future<Subscription> subscribe(Group group, OpenTopic topic) {
        return services.groups().subscribe(group, topic, null, causedBy(group.name()));
    }

    /**
     * Null leaves it to the client, which is safe only in a queue that was there when its group came. While the disk or
     * the catalog is in trouble, the offset that is already durable will do.
     */
    private Future<@Nullable Long> position(Group group, OpenTopic topic, QueueKey queue, @Nullable PullMember member) {
        boolean isDefault = member != null && member.heartbeat().startsAtEnd();
        Future<Subscription> started = subscribe(group, topic)
                .compose(subscription -> services.offsets()
                        .settled()
                        .compose(done -> start(group, topic, subscription, isDefault))
                        .map(subscription));
        return started.timeout(ANSWER_WITHIN_MS, TimeUnit.MILLISECONDS).<@Nullable Long>transform(done -> {
            boolean isFixed = done.succeeded()
                    && (done.result().startMs() != null
                            || queue.queue()
                                    >= done.result()
                                            .firstQueuesOn(topic.broker().name()));
            if (isFixed || services.offsets().committed(group, queue) != null) {
                return Future.succeededFuture(resume(group, topic, queue, member));
            }
            if (done.cause() instanceof TimeoutException) {
                throw ErrorCode.TIMED_OUT.exception("The group's start is not stored yet.");
            }
            return done.succeeded() ? Future.succeededFuture() : Future.failedFuture(done.cause());
        });
    }

    private Future<?> start(Group group, OpenTopic topic, Subscription subscription, boolean isDefault) {
        return isDefault || subscription.startMs() != null
                ? services.starts()
                        .startByDefault(
                                group, topic, subscription, services.members().subscribedAtMs(group, topic.name()))
                : Future.succeededFuture();
    }

    /**
     * The furthest that the member may be in the queue. In a group that disagrees, its commits count for every filter
     * that its own covers. A client that has changed its filter, or may have while it had no connection here, can be
     * past messages that those accept, so it must first go back for them.
     */
    long limit(@Nullable PullMember member, OpenTopic topic, QueueKey queue) {
        if (member == null || member.isInPlace(queue) || member.readsAlone()) {
            return Long.MAX_VALUE;
        }
        Group group = member.group();
        boolean agrees = services.members().selectors(group, topic.id()).isEmpty();
        return agrees || !member.interests().containsKey(topic.name())
                ? Long.MAX_VALUE
                : resume(group, topic, queue, member);
    }

    private long resume(Group group, OpenTopic topic, QueueKey queue, @Nullable PullMember member) {
        Filter filter = member == null ? null : member.interests().get(topic.name());
        Selector own = services.members().selectors(group, topic.id()).stream()
                .filter(selector -> selector.filter().equals(filter))
                .findAny()
                .orElse(null);
        long offset = services.offsets().resume(Reader.group(group.id(), topic.id()), queue.queue(), own);
        members.commitsOf(member).resets().noteAnswer(group, queue, offset);
        return offset;
    }

    InetSocketAddress client() {
        return EndQueries.clientOf(caller.address(), isSideChannel);
    }

    Supplier<RequestContext> causedBy(String group) {
        return () -> caller.causedBy("consumer group " + group);
    }
}
