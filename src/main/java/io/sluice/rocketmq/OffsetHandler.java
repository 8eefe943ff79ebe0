package io.sluice.rocketmq;

import io.sluice.broker.Session;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Read;
import io.sluice.store.state.Reader;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A group's offsets, and a queue's own. */
final class OffsetHandler {
    private static final long NO_TIME = -1;

    private final Session session;
    private final MemberHandler members;
    private final StaleOffsets stale;
    private final ResetOffsets resets;

    OffsetHandler(Session session, MemberHandler members, StaleOffsets stale, ResetOffsets resets) {
        this.members = members;
        this.resets = resets;
        this.stale = stale;
        this.session = session;
    }

    Future<Frame> query(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        QueueKey queue = topic.queue(header.integer("queueId"));
        Group group = session.groups().find(header.text("consumerGroup"));
        Frame head = request.head();
        if (group == null) {
            return Future.succeededFuture(offsetOrNotFound(head, null));
        }
        StartAt start = session.members().startIn(group, topic.name());
        return session.connection()
                .holdUntil(session.groups().subscribe(group, topic, start, causedBy(group.name())))
                .compose(subscription -> position(group, topic, queue, subscription, start))
                .map(offset -> offsetOrNotFound(head, offset));
    }

    /** Null leaves it to the client, which is safe only in a queue that was there when its group came. */
    private Future<@Nullable Long> position(
            Group group, OpenTopic topic, QueueKey queue, Subscription subscription, @Nullable StartAt asked) {
        Future<?> settled = session.progress().settled();
        if (asked == null && subscription.startMs() == null) {
            boolean addedLater =
                    queue.queue() >= subscription.firstQueuesOn(topic.broker().name());
            return settled.map(done -> addedLater || session.progress().committed(group, queue) != null
                    ? Long.valueOf(committedOrFirst(group, queue))
                    : null);
        }
        StartAt start = Objects.requireNonNullElse(asked, StartAt.LATEST);
        return session.connection()
                .holdUntil(settled.compose(done -> session.progress().start(group, topic, subscription, start)))
                .map(done -> committedOrFirst(group, queue));
    }

    private long committedOrFirst(Group group, QueueKey queue) {
        long offset = session.progress().resume(Reader.group(group.id(), queue.topicId()), queue.queue());
        resets.noteAnswer(group, queue, offset);
        return offset;
    }

    /** A member that may no longer read still stores its last offsets. */
    private Future<?> commit(Group group, String topic, QueueKey queue, long offset) {
        StockMember member = members.find(group.name());
        if (member == null || member.readAtMs(queue) == 0) {
            members.standingIn(group).check(group);
        }
        if (!resets.allowsCommit(group, queue, offset)) {
            throw new SluiceException(
                    ErrorCode.NOT_OWNER, "An operator has reset this offset. Pull from the new one before committing.");
        }
        Long storable = members.storable(group, topic, queue, offset);
        return storable == null
                ? Future.succeededFuture()
                : session.progress().commit(Reader.group(group.id(), queue.topicId()), Map.of(queue.queue(), storable));
    }

    private Supplier<Cause> causedBy(String group) {
        return () -> Session.causedBy(session.connection(), "consumer group " + group);
    }

    Future<Frame> commit(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        QueueKey queue = topic.queue(header.integer("queueId"));
        long offset = header.number("commitOffset");
        String name = header.text("consumerGroup");
        stale.checkCommit(name, topic, queue.queue());
        Future<Group> group = session.groups()
                .findOrCreate(name, causedBy(name))
                .compose(found -> session.groups()
                        .subscribe(found, topic, null, causedBy(name))
                        .map(found));
        return session.connection()
                .holdUntil(group)
                .compose(found -> commit(found, topic.name(), queue, offset))
                .map(Responses.success(request));
    }

    Frame min(Frame request) {
        return offset(
                request,
                session.fetcher().range(queue(new Header(request.fields()))).min());
    }

    Frame max(Frame request) {
        return offset(
                request,
                session.fetcher().range(queue(new Header(request.fields()))).max());
    }

    /** The first message at or after the time; with a 5.x client's upper boundary, the last at or before it. */
    Future<Frame> byTime(Frame request) {
        Header header = new Header(request.fields());
        QueueKey queue = queue(header);
        boolean upper = header.text("boundaryType", "").equalsIgnoreCase("upper");
        long timeMs = Math.min(header.number("timestamp"), Long.MAX_VALUE - 1);
        Frame head = request.head();
        return session.connection()
                .holdUntil(session.fetcher().offsetsAt(List.of(queue), upper ? timeMs + 1 : timeMs))
                .map(offsets -> Objects.requireNonNull(offsets.get(queue)))
                .map(found -> offset(
                        head,
                        upper
                                ? Math.max(
                                        found - 1,
                                        session.fetcher().range(queue).min())
                                : found));
    }

    Future<Frame> earliestStoreTime(Frame request) {
        Read first = new Read(queue(new Header(request.fields())), 0, 1, 0);
        Frame head = request.head();
        Future<Long> time = session.fetcher()
                .readBatches(
                        first,
                        read -> read.batches().isEmpty()
                                ? NO_TIME
                                : read.batches().get(0).storeTimeMs());
        return session.connection()
                .holdUntil(time)
                .map(timeMs -> Responses.success(head, new Fields().put("timestamp", timeMs)));
    }

    private QueueKey queue(Header header) {
        return session.topics().get(header.text("topic")).queue(header.integer("queueId"));
    }

    private static Frame offsetOrNotFound(Frame request, @Nullable Long offset) {
        return offset == null
                ? request.response(Responses.NOT_FOUND, "The group has committed no offset in this queue.")
                : offset(request, offset);
    }

    private static Frame offset(Frame request, long offset) {
        return Responses.success(request, new Fields().put("offset", offset));
    }
}
