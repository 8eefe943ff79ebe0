package io.sluice.rocketmq;

import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.TagFilter;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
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

    private final Session session;
    private final MemberHandler members;
    private final StaleOffsets stale;
    private final LongPolls polls;
    private long pendingBytes;

    PullHandler(Session session, MemberHandler members, StaleOffsets stale) {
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
        Pull pull = new Pull(
                request.head(),
                queue,
                header.number("queueOffset"),
                within(header.integer("maxMsgNums"), MAX_MESSAGES),
                within(header.integer("maxMsgBytes", MAX_BYTES), MAX_BYTES),
                filter(header, flags));
        String groupName = Names.checkGroup(header.text("consumerGroup"));
        Group group = session.groups().find(groupName);
        OffsetRange range = session.fetcher().range(queue);
        boolean foreign = stale.takePull(groupName, topic, queue.queue()) || pull.offset() > range.max();
        long next = foreign ? fallBack(group, queue, range) : Math.max(pull.offset(), range.min());
        if (next != pull.offset()) {
            return Future.succeededFuture(pull.respond(Responses.OFFSET_MOVED, next, range, Unpooled.EMPTY_BUFFER));
        }
        if (group != null && (flags & COMMITS_OFFSET) != 0) {
            session.progress().note(group, queue, header.number("commitOffset"));
        }
        long waitMs = (flags & MAY_WAIT) == 0 ? 0 : header.number("suspendTimeoutMillis", 0);
        if (group != null && queue.equals(GroupTopics.stockRetries(group.id()))) {
            session.relay().notePull(group, members.topics(groupName), Math.min(waitMs, LongPolls.MAX_WAIT_MS));
        }
        long cost = reserve(header.text("subscription", "").length());
        return polls.await(queue, pull.offset(), waitMs)
                .compose(ready -> readInTurn(pull, topic.name()))
                .andThen(done -> pendingBytes -= cost);
    }

    /** Answers the pulls that are waiting. */
    void stop() {
        polls.end();
    }

    private Future<Frame> readInTurn(Pull pull, String topic) {
        Promise<Frame> response = Promise.promise();
        session.turns().add(() -> read(pull, topic).onComplete(response));
        return response.future();
    }

    private Future<Frame> read(Pull pull, String topic) {
        if (!session.connection().isOpen()) {
            return Future.failedFuture(new SluiceException(ErrorCode.CLOSED, "The client has gone."));
        }
        try {
            session.topics().get(pull.queue().topicId()).forReading(pull.queue().queue()); // may have changed by now
        } catch (SluiceException e) {
            return Future.failedFuture(e);
        }
        MessageWriter writer = new MessageWriter(topic, session.brokerAddress());
        return session.fetcher()
                .readMessages(
                        pull.read(),
                        fetched -> pull.respond(
                                fetched, writer, session.connection().allocator()));
    }

    /** The client filters by tag again, so a pull whose subscription we have not heard of yet just gets everything. */
    private TagFilter filter(Header header, int flags) {
        String type = header.text("expressionType", "");
        if (!type.isEmpty() && !type.equals("TAG")) {
            throw new SluiceException(
                    ErrorCode.UNSUPPORTED, "Sluice filters by tag, and does not support " + Text.quote(type) + ".");
        }
        if ((flags & HAS_SUBSCRIPTION) != 0) {
            return TagFilter.parse(header.text("subscription", ""));
        }
        return members.filter(header.text("consumerGroup"), header.text("topic"), header.number("subVersion", 0));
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
