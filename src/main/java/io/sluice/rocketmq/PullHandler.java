package io.sluice.rocketmq;

import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.fetch.Ripe;
import io.sluice.broker.group.Terms;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.SqlFilter;
import io.sluice.model.Text;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.MessageWriter;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.store.state.Reader;
import io.sluice.wire.call.Grant;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pulls, from push and lite-pull consumers alike, with long polling. */
final class PullHandler {
    private static final int COMMITS_OFFSET = 1;
    private static final int MAY_WAIT = 2;
    private static final int HAS_SUBSCRIPTION = 4;

    private static final int MAX_MESSAGES = 4096;
    private static final int MAX_BYTES = 1 << 20;

    /** The memory that one connection's unanswered pulls may hold: some 30,000 with ordinary filters. */
    private static final long MAX_PENDING_BYTES = 32 << 20;

    private static final int BYTES_PER_PULL = 1024;
    private static final int BYTES_PER_FILTER_CHARACTER = 32;

    /** A pull that is held back by a pause or a delay comes again after this long, and so finds any change. */
    private static final long MAX_REST_MS = 500;

    /** A response, and how long it is worth keeping the client from asking again. */
    private record Answer(Frame frame, long restMs) {}

    private final Session session;
    private final MemberHandler members;
    private final StaleOffsets stale;
    private final ResetOffsets resets;
    private final LongPolls polls;
    private long pendingBytes;

    PullHandler(Session session, MemberHandler members, StaleOffsets stale, ResetOffsets resets) {
        this.resets = resets;
        this.stale = stale;
        this.session = session;
        this.members = members;
        this.polls = new LongPolls(session.context().owner(), session.fetcher());
    }

    Future<Frame> pull(Frame request) {
        Header header = new Header(request.fields());
        OpenTopic topic = session.topics().get(header.text("topic"));
        QueueKey queue = topic.forReading(header.integer("queueId"));
        int flags = header.integer("sysFlag", 0);
        Filter filter = filter(header, flags);
        Pull pull = new Pull(
                request.head(),
                queue,
                header.number("queueOffset"),
                within(header.integer("maxMsgNums"), MAX_MESSAGES),
                within(header.integer("maxMsgBytes", MAX_BYTES), MAX_BYTES),
                Objects.requireNonNullElse(filter, Filter.ALL));
        String groupName = Names.checkGroup(header.text("consumerGroup"));
        session.groups().checkMayRead(groupName, topic);
        Group group = session.groups().find(groupName);
        if (group != null) {
            members.standingIn(group).check(group);
        }

        OffsetRange range = session.fetcher().range(queue);
        boolean foreign = stale.takePull(groupName, topic, queue.queue());
        long wanted = afterReset(group, pull);
        long next = foreign || wanted > range.max() ? fallBack(group, queue, range) : Math.max(wanted, range.min());
        if (group != null) {
            noteProgress(group, pull, !foreign && wanted == pull.offset(), range);
        }
        if (next != pull.offset()) {
            return Future.succeededFuture(empty(pull, Responses.OFFSET_MOVED, next));
        }
        if (group != null && (flags & COMMITS_OFFSET) != 0) {
            noteCommit(group, topic.name(), queue, header.number("commitOffset"));
        }

        long waitMs = (flags & MAY_WAIT) == 0 ? 0 : header.number("suspendTimeoutMillis", 0);
        if (group != null && queue.equals(GroupTopics.stockRetries(group.id()))) {
            session.relay().notePull(group, members.topics(groupName), Math.min(waitMs, LongPolls.MAX_WAIT_MS));
        }
        long cost = reserve(header.text("subscription", "").length());
        Future<Answer> read = filter == null
                ? Future.succeededFuture(new Answer(empty(pull, Responses.NOTHING_NEW, next), MAX_REST_MS))
                : polls.await(queue, pull.offset(), waitMs).compose(ready -> readInTurn(pull, groupName));
        return read.compose(
                        answer -> polls.rest(Math.min(answer.restMs(), waitMs)).map(answer.frame()))
                .andThen(done -> pendingBytes -= cost);
    }

    /** Answers the pulls that are waiting. */
    void stop() {
        polls.end();
    }

    /** Notes who reads the queue, and what has expired before the group came to it. */
    private void noteProgress(Group group, Pull pull, boolean offsetCounts, OffsetRange range) {
        StockMember member = members.find(group.name());
        if (member != null) {
            member.noteRead(pull.queue());
        }
        Long committed =
                offsetCounts && pull.offset() < range.min() ? session.progress().committed(group, pull.queue()) : null;
        if (committed != null) {
            session.progress()
                    .noteSkip(
                            Reader.group(group.id(), pull.queue().topicId()),
                            pull.queue().queue(),
                            Math.max(committed, pull.offset()),
                            range.min());
        }
    }

    private void noteCommit(Group group, String topic, QueueKey queue, long offset) {
        Long storable =
                resets.allowsCommit(group, queue, offset) ? members.storable(group, topic, queue, offset) : null;
        if (storable != null) {
            session.progress().note(group, queue, storable);
        }
    }

    private long afterReset(@Nullable Group group, Pull pull) {
        StockMember member = group == null ? null : members.find(group.name());
        return group == null || (member != null && member.readsAlone())
                ? pull.offset()
                : resets.takePull(group, pull.queue(), pull.offset());
    }

    private Future<Answer> readInTurn(Pull pull, String group) {
        Promise<Answer> answer = Promise.promise();
        session.turns()
                .add(() -> Future.succeededFuture()
                        .compose(turn -> read(pull, group))
                        .onComplete(answer));
        return answer.future();
    }

    /** Anything may have changed while the pull waited. */
    private Future<Answer> read(Pull pull, String groupName) {
        if (!session.connection().isOpen()) {
            throw new SluiceException(ErrorCode.CLOSED, "The client has gone.");
        }
        OpenTopic topic = session.topics().get(pull.queue().topicId());
        int queue = topic.forReading(pull.queue().queue()).queue();
        Group group = session.groups().find(groupName);
        if (group == null) {
            return read(pull, 0, topic, 0);
        }
        members.standingIn(group).check(group);
        long wanted = afterReset(group, pull);
        if (wanted != pull.offset()) {
            return Future.succeededFuture(new Answer(empty(pull, Responses.OFFSET_MOVED, wanted), 0));
        }
        Terms terms = session.groups().terms(group, topic.id());
        if (terms.isPaused(queue) || (GroupTopics.isStockRetries(topic.id()) && isAllPaused(group))) {
            return Future.succeededFuture(new Answer(empty(pull, Responses.NOTHING_NEW, wanted), MAX_REST_MS));
        }
        return read(pull.under(terms), group.id(), topic, terms.delayMs(queue));
    }

    private Future<Answer> read(Pull pull, long groupId, OpenTopic topic, long delayMs) {
        MessageWriter writer = new MessageWriter(topic.name(), session.brokerAddress());
        return session.fetcher().readMessages(pull.read(), pull.filter(), fetched -> {
            Ripe ripe = Ripe.of(fetched, delayMs);
            Frame frame =
                    pull.respond(ripe.fetched(), writer, session.connection().allocator());
            session.fetcher()
                    .countDelivery(
                            groupId,
                            pull.queue(),
                            writer.written(),
                            frame.body().readableBytes());
            return new Answer(frame, ripe.fetched().batches().isEmpty() ? Math.min(ripe.waitMs(), MAX_REST_MS) : 0);
        });
    }

    /** The retries of all a member's topics come through one queue, which stops only when they all have. */
    private boolean isAllPaused(Group group) {
        StockMember member = members.find(group.name());
        List<OpenTopic> topics = member == null
                ? List.of()
                : member.interests().keySet().stream()
                        .flatMap(name -> Stream.ofNullable(session.topics().find(name)))
                        .toList();
        return !topics.isEmpty()
                && topics.stream()
                        .allMatch(topic ->
                                session.groups().terms(group, topic.id()).isPaused(Grant.RETRY_QUEUE));
    }

    private Frame empty(Pull pull, int result, long nextOffset) {
        return pull.respond(result, nextOffset, session.fetcher().range(pull.queue()), Unpooled.EMPTY_BUFFER);
    }

    /** Null if it is one in SQL, and the heartbeat that tells of it has yet to come. */
    private @Nullable Filter filter(Header header, int flags) {
        String type = header.text("expressionType", "");
        if ((flags & HAS_SUBSCRIPTION) != 0) {
            return StockFilters.parse(type, header.text("subscription", ""));
        }
        StockFilters.checkType(type);
        StockMember member = members.find(header.text("consumerGroup"));
        Filter told = member == null ? null : member.filter(header.text("topic"), header.number("subVersion", 0));
        if (StockFilters.isSql(type)) {
            return told instanceof SqlFilter ? told : null;
        }
        return Objects.requireNonNullElse(told, Filter.ALL); // the client applies tags again
    }

    /** Where to go from an offset that is not this queue's. Jumping to the end would skip messages. */
    private long fallBack(@Nullable Group group, QueueKey queue, OffsetRange range) {
        Long committed = group == null ? null : session.progress().committed(group, queue);
        return committed == null ? range.min() : Math.max(range.min(), Math.min(committed, range.max()));
    }

    private long reserve(int filterLength) {
        long cost = BYTES_PER_PULL + (long) BYTES_PER_FILTER_CHARACTER * filterLength;
        if (pendingBytes + cost > MAX_PENDING_BYTES) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "This connection's unanswered pulls have reached their limit of " + Text.bytes(MAX_PENDING_BYTES)
                            + ".");
        }
        pendingBytes += cost;
        return cost;
    }

    private static int within(int value, int max) {
        return Math.max(1, Math.min(value, max));
    }
}
