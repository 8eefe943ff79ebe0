package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.group.Positions;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.group.RetryRouting;
import io.sluice.broker.group.Selector;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.store.state.Reader;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pulls, from push and lite-pull consumers alike, with long polling. */
final class PullHandler {
    private static final int COMMITS_OFFSET = 1;
    private static final int MAY_WAIT = 2;

    /** A pull that is held back by a pause or a delay comes again after this long, and so finds any change. */
    private static final long MAX_REST_MS = 500;

    /** A response, and how long it is worth keeping the client from asking again. */
    private record Answer(Frame frame, long restMs) {}

    private final Session session;
    private final MemberHandler members;
    private final StartHandler starts;
    private final OffsetHandler offsets;
    private final CommitGuard commits;
    private final MessageWriter.Host host;
    private final LongPolls polls;

    PullHandler(
            Session session,
            MemberHandler members,
            StartHandler starts,
            OffsetHandler offsets,
            MessageWriter.Host host) {
        this.session = session;
        this.members = members;
        this.starts = starts;
        this.offsets = offsets;
        this.commits = members.commitsOf(null);
        this.host = host;
        this.polls = new LongPolls(session.context().owner(), session.fetcher(), session.waiting());
    }

    Future<Frame> pull(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        Pull pull = Pull.read(request, topic.forReading(header.integer("queueId")));
        PullFilter filter = new PullFilter(request, members);
        int flags = header.integer("sysFlag", 0);
        long commitOffset = (flags & COMMITS_OFFSET) == 0 ? -1 : header.number("commitOffset");
        long waitMs = (flags & MAY_WAIT) == 0 ? 0 : header.number("suspendTimeoutMillis", 0);
        session.groups().checkMayRead(pull.group(), topic);
        Group group = session.groups().find(pull.group());
        if (group != null) {
            members.standingIn(group).check(group);
        }
        return polls.admit(header.text("subscription", "").length(), () -> {
            Future<?> known = starts.needsHeartbeat(pull.group(), pull.queue(), pull.offset())
                    ? polls.rest(Math.min(waitMs, MAX_REST_MS))
                    : Future.succeededFuture();
            return known.compose(ready -> starts.correct(pull.group(), topic, pull.queue(), pull.offset()))
                    .compose(start -> start == pull.offset()
                            ? poll(pull, topic, filter, commitOffset, waitMs)
                            : Future.succeededFuture(redirect(pull, start)));
        });
    }

    /** Answers the pulls that are waiting. */
    void stop() {
        polls.end();
    }

    /** Clients follow both answers. The first also replaces the offset that they keep, and costs them up to 30 s. */
    private Frame redirect(Pull pull, long start) {
        boolean isKept = pull.offset() == Responses.UNKNOWN_OFFSET;
        return empty(pull, isKept ? Responses.OFFSET_MOVED : Responses.NOTHING_MATCHED, start);
    }

    private Future<Frame> poll(Pull pull, OpenTopic topic, PullFilter filter, long commitOffset, long waitMs) {
        QueueKey queue = pull.queue();
        Group group = session.groups().find(pull.group());
        OffsetRange range = session.fetcher().range(queue);
        boolean foreign = commits.stale().takePull(pull.group(), topic, queue.queue());
        long wanted = afterReset(group, pull);
        long next = foreign || wanted > range.max() ? fallBack(group, queue, range) : Math.max(wanted, range.min());
        if (group != null) {
            noteProgress(group, topic, pull, !foreign && wanted == pull.offset());
        }
        if (next != pull.offset()) {
            return Future.succeededFuture(empty(pull, Responses.OFFSET_MOVED, next));
        }
        if (group != null && commitOffset >= 0) {
            offsets.note(group, queue, commitOffset);
        }
        RemotingMember member = members.find(pull.group());
        if (group != null && queue.equals(GroupTopics.stockRetries(group.id()))) {
            Set<String> topics = member == null ? Set.of() : member.interests().keySet();
            session.relay().notePull(group, topics, Math.min(waitMs, LongPolls.MAX_WAIT_MS));
        }
        Future<Answer> read;
        if (filter.current() == null) {
            read = Future.succeededFuture(nothing(pull, MAX_REST_MS));
        } else {
            Future<Void> ready = polls.await(queue, pull.offset(), waitMs);
            boolean isStale = !ready.isComplete() && filter.mayBeStaleAfterWaiting();
            read = ready.compose(
                    woken -> isStale ? Future.succeededFuture(nothing(pull, 0)) : readInTurn(pull, filter));
        }
        return read.compose(
                answer -> polls.rest(Math.min(answer.restMs(), waitMs)).map(answer.frame()));
    }

    /** Notes who reads the queue, and what has expired before the reader came to it. */
    private void noteProgress(Group group, OpenTopic topic, Pull pull, boolean offsetCounts) {
        RemotingMember member = members.find(group.name());
        Reader reader = readerOf(group, pull);
        if (offsetCounts) {
            session.progress().noteExpired(reader, pull.queue().queue(), pull.offset());
        }
        if (member != null) {
            boolean isFirst = member.readAtMs(pull.queue()) == 0;
            member.noteRead(pull.queue());
            // It commits nothing, so this is all that tells the removal of a queue to wait for it.
            if (member.readsAlone() && offsetCounts && !GroupTopics.isDerived(topic.id())) {
                if (isFirst) {
                    starts.subscribe(group, topic);
                }
                session.progress().note(reader, pull.queue().queue(), pull.offset());
            }
        }
    }

    private Reader readerOf(Group group, Pull pull) {
        RemotingMember member = members.find(group.name());
        return member != null && member.readsAlone()
                ? Positions.readingAlone(group, pull.queue().topicId(), member.id())
                : Reader.group(group.id(), pull.queue().topicId());
    }

    private long afterReset(@Nullable Group group, Pull pull) {
        return group == null || !readerOf(group, pull).isGroup()
                ? pull.offset()
                : commits.resets().takePull(group, pull.queue(), pull.offset());
    }

    private Future<Answer> readInTurn(Pull pull, PullFilter filter) {
        Promise<Answer> answer = Promise.promise();
        session.turns()
                .add(() -> Future.succeededFuture()
                        .compose(turn -> read(pull, filter.current()))
                        .onComplete(answer));
        return answer.future();
    }

    /** Anything may have changed while the pull waited. */
    private Future<Answer> read(Pull pull, @Nullable Filter filter) {
        if (!session.connection().isOpen()) {
            throw new SluiceException(ErrorCode.CLOSED, "The client has gone.");
        }
        OpenTopic topic = session.topics().get(pull.queue().topicId());
        int queue = topic.forReading(pull.queue().queue()).queue();
        Group group = session.groups().find(pull.group());
        if (filter == null) {
            return Future.succeededFuture(nothing(pull, 0));
        }
        if (group == null) {
            return read(pull, topic, Reader.group(0, topic.id()), ReadRules.NONE, filter, null);
        }
        members.standingIn(group).check(group);
        long wanted = afterReset(group, pull);
        if (wanted != pull.offset()) {
            return Future.succeededFuture(new Answer(empty(pull, Responses.OFFSET_MOVED, wanted), 0));
        }
        SubscriptionConfig terms = session.groups().terms(group, topic.id());
        RemotingMember member = members.find(group.name());
        RetryRouting retries = null;
        boolean waits = terms.isPaused(queue);
        if (pull.queue().equals(GroupTopics.stockRetries(group.id()))) {
            Set<Selector> selectors = session.members().selectors(group, topic.id());
            boolean isKnown = member != null && !member.interests().isEmpty();
            retries = member != null && isKnown ? new RetryRouting(member.interests(), selectors) : null;
            waits |= member == null ? !selectors.isEmpty() : isAllPaused(group, member);
        }
        return waits
                ? Future.succeededFuture(nothing(pull, MAX_REST_MS))
                : read(pull, topic, readerOf(group, pull), terms, filter, retries);
    }

    private Future<Answer> read(
            Pull pull, OpenTopic topic, Reader reader, ReadRules rules, Filter filter, @Nullable RetryRouting retries) {
        MessageWriter writer = new MessageWriter(topic.name(), host, pull.dialect());
        ByteBufAllocator allocator = session.connection().allocator();
        QueueCursor cursor = session.cursors().open(reader, pull.queue(), pull.offset());
        return cursor.readMessages(
                        rules,
                        filter,
                        pull.limits(),
                        records -> Pull.encode(records, writer, retries, allocator),
                        encoded -> encoded.body().release())
                .map(chunk -> {
                    Pull.Encoded found = chunk.content();
                    cursor.advance(chunk);
                    cursor.countDelivered(found.messages(), found.body().readableBytes());
                    return new Answer(
                            pull.respond(chunk, session.fetcher().range(pull.queue())),
                            chunk.nextOffset() == pull.offset() ? Math.min(chunk.delayMs(), MAX_REST_MS) : 0);
                });
    }

    /** The retries of all a member's topics come through one queue, which stops only when they all have. */
    private boolean isAllPaused(Group group, RemotingMember member) {
        List<OpenTopic> topics = member.interests().keySet().stream()
                .flatMap(name -> Stream.ofNullable(session.topics().find(name)))
                .toList();
        return !topics.isEmpty()
                && topics.stream()
                        .allMatch(topic ->
                                session.groups().terms(group, topic.id()).isPaused(QueueGrant.RETRY_QUEUE));
    }

    private Answer nothing(Pull pull, long restMs) {
        return new Answer(empty(pull, Responses.NOTHING_NEW, pull.offset()), restMs);
    }

    private Frame empty(Pull pull, int result, long nextOffset) {
        return pull.respond(result, nextOffset, session.fetcher().range(pull.queue()), Unpooled.EMPTY_BUFFER);
    }

    /** Where to go from an offset that is not this queue's. Jumping to the end would skip messages. */
    private long fallBack(@Nullable Group group, QueueKey queue, OffsetRange range) {
        Long committed = group == null ? null : session.progress().committed(group, queue);
        return committed == null ? range.min() : Math.max(range.min(), Math.min(committed, range.max()));
    }
}
