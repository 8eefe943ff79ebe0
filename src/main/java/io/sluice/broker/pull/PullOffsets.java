package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.group.Selector;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.Reader;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One self-assigning client's commits, and its questions about offsets. */
public record PullOffsets(
        CallerContext caller, Topics topics, ConsumerServices services, PullMembers members, PullStarts starts)
        implements OffsetService {
    @Override
    public Future<@Nullable Long> position(String group, String name, int queue) {
        OpenTopic topic = topics.get(name);
        return starts.query(Names.checkGroup(group), topic, topic.queue(queue));
    }

    @Override
    public Future<?> commit(String group, String name, int number, long offset, boolean isAwaited) {
        OpenTopic topic = topics.get(name);
        QueueKey queue = topic.queue(number);
        members.commitsOf(null).stale().checkCommit(group, topic, number);
        return caller.holdUntil(services.groups()
                        .findOrCreate(group, starts.causedBy(group))
                        .compose(found -> starts.subscribe(found, topic).map(found)))
                .compose(found -> commit(found, topic, queue, offset, isAwaited));
    }

    @Override
    public long end(String topic, int number) {
        QueueKey queue = topics.get(topic).queue(number);
        long end = services.fetcher().range(queue).max();
        starts.ends().noteEnd(starts.client(), queue, end);
        return end;
    }

    @Override
    public Future<Long> offsetAt(String topic, int number, long timeMs) {
        QueueKey queue = topics.get(topic).queue(number);
        starts.ends().noteTimeQuery(starts.client(), queue);
        return caller.holdUntil(services.fetcher().offsetAt(queue, timeMs));
    }

    @Override
    public Future<?> subscribe(String group, String topic, RequestContext cause) {
        return services.groups().subscribe(services.groups().get(group), topics.get(topic), null, () -> cause);
    }

    @Override
    public Future<?> startByDefault(String name, String topic) {
        Group group = services.groups().get(name);
        return group.mode() == GroupSettings.Mode.SHARED
                ? starts.startByDefault(group, topics.get(topic))
                : Future.succeededFuture();
    }

    /** For the offset that a pull mentions in passing, and that its client will also commit outright. */
    void note(Group group, QueueKey queue, long offset) {
        if (services.members().selectors(group, queue.topicId()).isEmpty()
                && members.commitsOf(null).resets().allowsCommit(group, queue, offset)) {
            services.offsets().note(Reader.group(group.id(), queue.topicId()), queue.queue(), offset);
        }
    }

    /** A member that may no longer read still stores its last offsets. */
    private Future<?> commit(Group group, OpenTopic topic, QueueKey queue, long offset, boolean isAwaited) {
        PullMember member = members.find(group, queue);
        if (member == null || member.readAtMs(queue) == 0) {
            members.stateIn(group).check(group);
        }
        if (GroupTopics.isRetryTopic(topic.id())) { // its offsets mean something only to the member that pulled
            boolean isOwn = queue.equals(GroupTopics.retryTopic(group.id()));
            return member != null && isOwn ? member.retries().commit(offset) : Future.succeededFuture();
        }
        if (offset > starts.limit(member, topic, queue)) {
            throw ErrorCode.NOT_OWNER.exception(
                    "This member has reconnected or changed its filter. Pull again before committing.");
        }
        CommitGuard guard = members.commitsOf(member);
        guard.stale().checkCommit(group.name(), topic, queue.queue());
        // A tool has no earlier place in the queue, with which it could undo a reset by accident.
        boolean isTool = isAwaited && member == null && guard.resets().isStranger(group, queue);
        if (!isTool && !guard.resets().allowsCommit(group, queue, offset)) {
            throw ErrorCode.NOT_OWNER.exception(
                    "An operator has reset this offset. Pull from the new one before committing.");
        }
        Reader reader = Reader.group(group.id(), queue.topicId());
        Set<Selector> selectors = services.members().selectors(group, topic.id());
        if (selectors.isEmpty()) {
            return services.offsets().commit(reader, Map.of(queue.queue(), offset));
        }
        if (member == null) {
            throw ErrorCode.NOT_OWNER.exception(
                    "The group's members read different messages, so only a member can commit. Send a heartbeat.");
        }
        return services.offsets().commit(reader, queue.queue(), offset, selectors, member.interests());
    }
}
