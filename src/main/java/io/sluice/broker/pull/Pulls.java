package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.api.PullFilter;
import io.sluice.broker.api.PullService;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.delivery.QueueCursor;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.fetch.Turns;
import io.sluice.broker.group.Positions;
import io.sluice.broker.group.ReadRules;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.sluice.wire.OffsetRange;
import io.vertx.core.Future;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's pulls, with long polling. */
public record Pulls(
        CallerContext caller,
        Topics topics,
        ConsumerServices services,
        PullMembers members,
        PullStarts starts,
        PullOffsets offsets,
        LongPolls polls,
        Turns turns)
        implements PullService {
    /** A pull that is held back by a pause or a delay comes again after this long, and so finds any change. */
    private static final long MAX_REST_MS = 500;

    /** RocketMQ's tools look at messages in this group's name, and expect it to exist even where none is created. */
    private static final String TOOLS_GROUP = "TOOLS_CONSUMER";

    private record Pull(Request request, QueueKey queue, boolean isOwnRetries, PullFilter filter, MessageSink sink) {
        long offset() {
            return request.offset();
        }

        String group() {
            return request.group();
        }
    }

    /** A result, and how long it is worth keeping the client from asking again. */
    private record Answer(Result result, long restMs) {}

    @Override
    public Future<Result> pull(Request request, PullFilter filter, MessageSink sink) {
        OpenTopic topic = topics.get(request.topic());
        QueueKey queue = topic.forReading(request.queue());
        if (!request.group().equals(TOOLS_GROUP)) {
            services.groups().checkMayRead(Names.checkGroup(request.group()), topic);
        }
        Group group = services.groups().find(request.group());
        Pull pull = new Pull(
                request, queue, group != null && queue.equals(GroupTopics.retryTopic(group.id())), filter, sink);
        if (group != null) {
            members.stateIn(group).check(group);
        }
        return polls.admit(filter.length(), () -> {
            Future<Answer> answer;
            if (group != null && pull.isOwnRetries()) {
                answer = pollRetries(pull, group);
            } else {
                answer = GroupTopics.isRetryTopic(topic.id()) ? inTurn(() -> browseRetries(pull)) : start(pull, topic);
            }
            return answer.compose(found ->
                    polls.rest(Math.min(found.restMs(), request.waitMs())).map(found.result()));
        });
    }

    /** Clients follow both redirections. One that replaces the offset that they keep costs them up to 30 s. */
    private Future<Answer> start(Pull pull, OpenTopic topic) {
        Future<?> known = starts.needsHeartbeat(pull.group(), pull.queue(), pull.offset())
                ? polls.rest(Math.min(pull.request().waitMs(), MAX_REST_MS))
                : Future.succeededFuture();
        Status redirection =
                pull.offset() == OffsetService.UNKNOWN_OFFSET ? Status.OFFSET_MOVED : Status.NOTHING_MATCHED;
        return known.compose(ready -> starts.correct(pull.group(), topic, pull.queue(), pull.offset()))
                .compose(start -> start == pull.offset() ? poll(pull, topic) : answer(pull, redirection, start, 0));
    }

    private Future<Answer> poll(Pull pull, OpenTopic topic) {
        QueueKey queue = pull.queue();
        Group group = services.groups().find(pull.group());
        OffsetRange range = services.fetcher().range(queue);
        boolean foreign = members.commitsOf(null).stale().takePull(pull.group(), topic, queue.queue());
        long wanted = Math.min(afterReset(group, pull), starts.limit(members.find(pull.group()), topic, queue));
        long next = foreign || wanted > range.max() ? fallBack(group, queue, range) : Math.max(wanted, range.min());
        if (group != null) {
            noteProgress(group, topic, pull, !foreign && wanted == pull.offset());
        }
        if (next != pull.offset()) {
            return answer(pull, Status.OFFSET_MOVED, next, 0);
        }
        if (group != null && pull.request().commitOffset() >= 0) {
            offsets.note(group, queue, pull.request().commitOffset());
        }
        if (pull.filter().current() == null) {
            return nothing(pull, MAX_REST_MS);
        }
        Future<Void> ready = polls.await(queue, pull.offset(), pull.request().waitMs());
        boolean isStale = !ready.isComplete() && pull.filter().mayBeStaleAfterWaiting();
        return ready.compose(woken -> isStale ? nothing(pull, 0) : inTurn(() -> read(pull)));
    }

    /** Only a heartbeat says which topics a client reads, so one that is no member yet gets nothing. */
    private Future<Answer> pollRetries(Pull pull, Group group) {
        PullMember member = members.find(group.name());
        if (member == null) {
            return nothing(pull, MAX_REST_MS);
        }
        PulledRetries retries = member.retries();
        if (pull.offset() < 0 || pull.offset() >= OffsetService.UNKNOWN_OFFSET) {
            return answer(pull, Status.OFFSET_MOVED, retries.restart(), 0);
        }
        member.notePlace(pull.queue(), services.fetcher().nowMs(), true, 0);
        int generation = retries.seek(pull.offset());
        retries.commit(pull.request().commitOffset());
        Map<Long, Filter> sources = retries.sources(member.interests());
        Map<QueueKey, Long> ends = services.fetcher()
                .ends(sources.keySet().stream().map(topicId -> GroupTopics.retries(group.id(), topicId)));
        return inTurn(() -> retries.take(generation, sources, pull.request(), pull.sink()))
                .compose(taken -> {
                    if (taken > 0) {
                        return answer(pull, Status.FOUND, pull.offset() + taken, 0);
                    }
                    // One that is out may be given back, and a topic that is not here yet may come. Nothing announces
                    // those.
                    boolean mayChange = sources.size() < member.interests().size()
                            || sources.keySet().stream().anyMatch(retries::hasAny);
                    long waitMs = Math.min(pull.request().waitMs(), mayChange ? MAX_REST_MS : Long.MAX_VALUE);
                    return polls.awaitAny(ends, waitMs).compose(woken -> nothing(pull, 0));
                });
    }

    private Future<Answer> browseRetries(Pull pull) {
        long offset = Math.max(0, pull.offset());
        QueueViews.Part part = services.fetcher().views().partAt(pull.queue(), offset);
        if (part == null) {
            return nothing(pull, MAX_REST_MS);
        }
        caller.principal().checkMayRead(part.queue());
        QueueCursor cursor = services.open(Reader.group(0, part.queue().topicId()), part.queue(), offset - part.base());
        MessageSink inView = message -> pull.sink().add(message.at(0, part.base() + message.offset()));
        return read(pull, cursor, ReadRules.NONE, Filter.ALL, inView, part.base());
    }

    /** Notes who reads the queue, and what has expired before the reader came to it. */
    private void noteProgress(Group group, OpenTopic topic, Pull pull, boolean offsetCounts) {
        PullMember member = members.find(group.name());
        Reader reader = readerOf(group, pull);
        if (offsetCounts) {
            services.offsets().noteExpired(reader, pull.queue().queue(), pull.offset());
        }
        if (member != null) {
            boolean isFirst = member.readAtMs(pull.queue()) == 0;
            member.notePlace(
                    pull.queue(),
                    services.fetcher().nowMs(),
                    offsetCounts || member.isInPlace(pull.queue()),
                    offsetCounts ? pull.offset() : 0);
            // It commits nothing, so this is all that tells the removal of a queue to wait for it.
            if (member.readsAlone() && offsetCounts && !GroupTopics.isDerived(topic.id())) {
                if (isFirst) {
                    starts.subscribe(group, topic);
                }
                services.offsets().note(reader, pull.queue().queue(), pull.offset());
            }
        }
    }

    private Reader readerOf(Group group, Pull pull) {
        PullMember member = members.find(group.name());
        return member != null && member.readsAlone()
                ? Positions.readingAlone(group, pull.queue().topicId(), member.id())
                : Reader.group(group.id(), pull.queue().topicId());
    }

    private long afterReset(@Nullable Group group, Pull pull) {
        return group == null || !readerOf(group, pull).isGroup()
                ? pull.offset()
                : members.commitsOf(null).resets().takePull(group, pull.queue(), pull.offset());
    }

    private <T> Future<T> inTurn(Supplier<Future<T>> read) {
        return turns.take(() ->
                caller.isOpen() ? read.get() : Future.failedFuture(ErrorCode.CLOSED.exception("The client has gone.")));
    }

    /** Anything may have changed while the pull waited. */
    private Future<Answer> read(Pull pull) {
        OpenTopic topic = services.topics().get(pull.queue().topicId());
        int queue = topic.forReading(pull.queue().queue()).queue();
        Group group = services.groups().find(pull.group());
        Filter filter = pull.filter().current();
        if (filter == null) {
            return nothing(pull, 0);
        }
        if (group != null) {
            members.stateIn(group).check(group);
        }
        long wanted = afterReset(group, pull);
        if (wanted != pull.offset()) {
            return answer(pull, Status.OFFSET_MOVED, wanted, 0);
        }
        ReadRules rules = group == null ? ReadRules.NONE : services.groups().config(group, topic.id());
        Reader reader = group == null ? Reader.group(0, topic.id()) : readerOf(group, pull);
        return rules.isPaused(queue)
                ? nothing(pull, MAX_REST_MS)
                : read(pull, services.open(reader, pull.queue(), pull.offset()), rules, filter, pull.sink(), 0);
    }

    /** {@code base} is what the client's offsets are above the cursor's. */
    private Future<Answer> read(
            Pull pull, QueueCursor cursor, ReadRules rules, Filter filter, MessageSink sink, long base) {
        FetchLimits limits =
                new FetchLimits(pull.request().maxMessages(), pull.request().maxBytes());
        return cursor.readMessages(rules, filter, limits, records -> records.writeTo(sink))
                .compose(chunk -> {
                    DeliverableRecords.Written written = chunk.content();
                    long next = base + chunk.nextOffset();
                    cursor.advance(chunk);
                    cursor.countDelivered(written.messages(), written.bytes());
                    return next == pull.offset()
                            ? nothing(pull, Math.min(chunk.delayMs(), MAX_REST_MS))
                            : answer(pull, written.messages() > 0 ? Status.FOUND : Status.NOTHING_MATCHED, next, 0);
                });
    }

    private Future<Answer> nothing(Pull pull, long restMs) {
        return answer(pull, Status.NOTHING_NEW, pull.offset(), restMs);
    }

    private Future<Answer> answer(Pull pull, Status status, long nextOffset, long restMs) {
        // A member numbers its retries itself, so the view's offsets would tell it nothing.
        OffsetRange range = pull.isOwnRetries()
                ? new OffsetRange(0, nextOffset)
                : services.fetcher().range(pull.queue());
        return Future.succeededFuture(new Answer(new Result(status, nextOffset, range), restMs));
    }

    /** Where to go from an offset that is not this queue's. Jumping to the end would skip messages. */
    private long fallBack(@Nullable Group group, QueueKey queue, OffsetRange range) {
        return group == null ? range.min() : Math.min(services.offsets().position(group, queue), range.max());
    }
}
