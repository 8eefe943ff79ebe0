package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.group.Selector;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Read;
import io.sluice.store.state.Reader;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** A group's commits, and a queue's own offsets. */
final class OffsetHandler {
    private static final long NO_TIME = -1;

    private final Session session;
    private final MemberHandler members;
    private final StartHandler starts;

    OffsetHandler(Session session, MemberHandler members, StartHandler starts) {
        this.members = members;
        this.starts = starts;
        this.session = session;
    }

    /** A member that may no longer read still stores its last offsets. */
    private Future<?> commit(Group group, OpenTopic topic, QueueKey queue, long offset) {
        RemotingMember member = members.find(group, queue);
        if (member == null || member.readAtMs(queue) == 0) {
            members.standingIn(group).check(group);
        }
        CommitGuard guard = members.commitsOf(member);
        guard.stale().checkCommit(group.name(), topic, queue.queue());
        if (!guard.resets().allowsCommit(group, queue, offset)) {
            throw new SluiceException(
                    ErrorCode.NOT_OWNER, "An operator has reset this offset. Pull from the new one before committing.");
        }
        Reader reader = Reader.group(group.id(), queue.topicId());
        Set<Selector> selectors = session.members().selectors(group, topic.id());
        if (selectors.isEmpty()) {
            return session.progress().commit(reader, Map.of(queue.queue(), offset));
        }
        if (member == null) {
            throw new SluiceException(
                    ErrorCode.NOT_OWNER,
                    "The group's members read different messages, so only a member can commit. Send a heartbeat first.");
        }
        return session.progress().commit(reader, queue.queue(), offset, selectors, member.interests());
    }

    /** For the offset that a pull mentions in passing, and that its client will also commit outright. */
    void note(Group group, QueueKey queue, long offset) {
        if (session.members().selectors(group, queue.topicId()).isEmpty()
                && members.commitsOf(null).resets().allowsCommit(group, queue, offset)) {
            session.progress().note(Reader.group(group.id(), queue.topicId()), queue.queue(), offset);
        }
    }

    private Supplier<RequestContext> causedBy(String group) {
        return () -> Session.causedBy(session.connection(), "consumer group " + group);
    }

    Future<Frame> commit(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        QueueKey queue = topic.queue(header.integer("queueId"));
        long offset = header.number("commitOffset");
        String name = header.text("consumerGroup");
        members.commitsOf(null).stale().checkCommit(name, topic, queue.queue());
        Future<Group> group = session.groups()
                .findOrCreate(name, causedBy(name))
                .compose(found -> starts.subscribe(found, topic).map(found));
        return session.connection()
                .holdUntil(group)
                .compose(found -> commit(found, topic, queue, offset))
                .map(Responses.success(request));
    }

    Frame min(Frame request) {
        return offset(
                request,
                session.fetcher().range(queue(new Header(request.fields()))).min());
    }

    Frame max(Frame request) {
        QueueKey queue = queue(new Header(request.fields()));
        long end = session.fetcher().range(queue).max();
        starts.noteEnd(queue, end);
        return offset(request, end);
    }

    /** The first message at or after the time; with a 5.x client's upper boundary, the last at or before it. */
    Future<Frame> byTime(Frame request) {
        Header header = new Header(request.fields());
        QueueKey queue = queue(header);
        starts.noteTimeQuery(queue);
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

    private static Frame offset(Frame request, long offset) {
        return Responses.success(request, new Fields().put("offset", offset));
    }
}
