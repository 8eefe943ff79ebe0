package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.group.Selector;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a consumer goes on in a queue: the query for its group's offset, and the first pull that follows. */
final class StartHandler {
    /** The C++ client gives up after 5 s, and then jumps to the end of the queue. */
    private static final long ANSWER_WITHIN_MS = 1000;

    private final Session session;
    private final MemberHandler members;
    private final EndQueries ends;
    private final InetSocketAddress client;

    StartHandler(Session session, MemberHandler members, EndQueries ends) {
        this.session = session;
        this.members = members;
        this.ends = ends;
        this.client = EndQueries.clientOf(session);
    }

    /** Whatever fails is answered with {@link Responses#UNKNOWN_OFFSET}. */
    Future<Frame> query(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        QueueKey queue = topic.queue(header.integer("queueId"));
        String name = Names.checkGroup(header.text("consumerGroup"));
        Group group = session.groups().find(name);
        RemotingMember member = group == null ? null : members.find(group, queue);
        Frame head = request.head();
        Future<@Nullable Long> offset = group == null
                ? Future.succeededFuture()
                : inTime(position(group, topic, queue, member), group, topic, queue, member);
        return offset.map(found -> {
            // A push consumer that asks for the end next has given up waiting for this answer.
            if (found == null || (member != null && member.isPushed())) {
                ends.noteOffsetQuery(client, queue, name);
            }
            return found == null
                    ? head.response(Responses.NOT_FOUND, "The group has committed no offset in this queue.")
                    : Responses.success(head, new Fields().put("offset", found));
        });
    }

    void noteEnd(QueueKey queue, long end) {
        ends.noteEnd(client, queue, end);
    }

    void noteTimeQuery(QueueKey queue) {
        ends.noteTimeQuery(client, queue);
    }

    /** Whether only a heartbeat that has yet to come can tell if this pull is a broadcast consumer's default start. */
    boolean needsHeartbeat(String group, QueueKey queue, long offset) {
        return members.find(group) == null
                && offset > 0
                && ends.of(client, queue, group, offset) == EndQueries.Prelude.END
                && session.starts().isYoung(queue, session.fetcher().nowMs());
    }

    /** Completes with the offset that a pull is to go on from, which is its own unless it applies the default start. */
    Future<Long> correct(String name, OpenTopic topic, QueueKey queue, long offset) {
        EndQueries.Prelude prelude = ends.of(client, queue, name, offset);
        RemotingMember member = members.find(name);
        Future<Long> start = Future.succeededFuture(offset);
        if (offset == Responses.UNKNOWN_OFFSET || prelude == EndQueries.Prelude.OFFSET_THEN_END) {
            boolean isDefault =
                    prelude == EndQueries.Prelude.OFFSET_THEN_END || (member != null && member.startsAtEnd());
            start = session.groups()
                    .findOrCreate(name, causedBy(name))
                    .compose(group -> subscribe(group, topic)
                            .compose(subscription -> start(group, topic, subscription, isDefault))
                            .map(done -> Math.min(offset, resume(group, topic, queue, member))));
        } else if (prelude == EndQueries.Prelude.END && member != null && member.readsAlone() && member.isPushed()) {
            start = subscribe(member.group(), topic)
                    .map(subscription -> session.starts()
                                    .startsAtBeginning(subscription, queue, member.subscribedAtMs(topic.name()))
                            ? Math.min(offset, session.fetcher().range(queue).min())
                            : offset);
        }
        return start.onSuccess(next -> ends.forget(client, queue, name));
    }

    /** For a pop that asks for the last offset. */
    Future<?> startByDefault(Group group, OpenTopic topic) {
        return session.progress().committed(group, topic.queue(0)) != null
                ? Future.succeededFuture()
                : subscribe(group, topic).compose(subscription -> start(group, topic, subscription, true));
    }

    Future<Subscription> subscribe(Group group, OpenTopic topic) {
        return session.groups().subscribe(group, topic, null, causedBy(group.name()));
    }

    /** Null leaves it to the client, which is safe only in a queue that was there when its group came. */
    private Future<@Nullable Long> position(
            Group group, OpenTopic topic, QueueKey queue, @Nullable RemotingMember member) {
        boolean isDefault = member != null && member.startsAtEnd();
        return subscribe(group, topic)
                .compose(subscription -> session.progress()
                        .settled()
                        .compose(done -> start(group, topic, subscription, isDefault))
                        .map(done -> subscription.startMs() != null
                                        || queue.queue()
                                                >= subscription.firstQueuesOn(
                                                        topic.broker().name())
                                        || session.progress().committed(group, queue) != null
                                ? Long.valueOf(resume(group, topic, queue, member))
                                : null));
    }

    /** While the disk or the catalog is in trouble, the offset that is already durable will do. */
    private Future<@Nullable Long> inTime(
            Future<@Nullable Long> position,
            Group group,
            OpenTopic topic,
            QueueKey queue,
            @Nullable RemotingMember member) {
        return position.timeout(ANSWER_WITHIN_MS, TimeUnit.MILLISECONDS)
                .recover(failure -> session.progress().committed(group, queue) == null
                        ? Future.failedFuture(
                                failure instanceof TimeoutException
                                        ? new SluiceException(
                                                ErrorCode.TIMED_OUT, "The group's start is not stored yet.")
                                        : failure)
                        : Future.succeededFuture(resume(group, topic, queue, member)));
    }

    private Future<?> start(Group group, OpenTopic topic, Subscription subscription, boolean isDefault) {
        return isDefault || subscription.startMs() != null
                ? session.starts()
                        .startByDefault(
                                group, topic, subscription, session.members().subscribedAtMs(group, topic.name()))
                : Future.succeededFuture();
    }

    private long resume(Group group, OpenTopic topic, QueueKey queue, @Nullable RemotingMember member) {
        Map<String, Filter> interests = member == null ? Map.of() : member.interests();
        Set<Selector> own = session.members().selectors(group, topic.id()).stream()
                .filter(selector -> selector.filter().equals(interests.get(selector.topic())))
                .collect(Collectors.toSet());
        long offset = session.progress().resume(Reader.group(group.id(), topic.id()), queue.queue(), own);
        members.commitsOf(member).resets().noteAnswer(group, queue, offset);
        return offset;
    }

    private Supplier<RequestContext> causedBy(String group) {
        return () -> Session.causedBy(session.connection(), "consumer group " + group);
    }
}
