package io.sluice.broker.calls;

import io.sluice.broker.Session;
import io.sluice.broker.group.Member;
import io.sluice.catalog.Group;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.Grant;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.Subscribe;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Sluice consumer as a member of its group: which queues it owns, and how they change hands. */
final class Subscription implements Member.Assigned {
    private final Session session;
    private final Group group;
    private final Subscribe request;
    private final Runnable onOver;
    private final Streams streams;

    /** By queue. A revoked queue stays here, so that it can be committed, until it is released. */
    private final Map<Integer, Long> tokens = new HashMap<>();

    private boolean over;

    Subscription(Session session, Group group, Subscribe request, Runnable onOver) {
        this.session = session;
        this.group = group;
        this.request = request;
        this.onOver = onOver;
        this.streams = new Streams(session, request, failure -> end(SluiceException.from(failure)));
    }

    @Override
    public String id() {
        return request.member();
    }

    @Override
    public long topicId() {
        return request.topicId();
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            QueueKey key = new QueueKey(topicId(), queue);
            Long committed = session.progress().committed(group, key);
            long offset = Math.max(
                    committed == null ? 0 : committed,
                    session.fetcher().range(key).min());
            tokens.put(queue, token);
            push(Call.GRANT, new Grant(request.subscription(), queue, token, offset));
            streams.open(key, token, offset);
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            streams.close(queue);
            push(Call.REVOKE, new Revoke(request.subscription(), queue, token));
            session.context().owner().setTimer(Revoke.MAX_WAIT_MS, late -> release(queue, token));
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(() -> end(reason));
    }

    void addCredit(int bytes) {
        streams.addCredit(bytes);
    }

    Future<?> commit(List<Commit.Position> positions) {
        List<Commit.Position> current = positions.stream()
                .filter(position -> Long.valueOf(position.token()).equals(tokens.get(position.queue())))
                .toList();
        Map<QueueKey, Long> offsets = new HashMap<>();
        current.forEach(position -> offsets.put(new QueueKey(topicId(), position.queue()), position.offset()));
        Future<?> stored = session.progress().commit(group, offsets);
        current.stream().filter(Commit.Position::release).forEach(each -> release(each.queue(), each.token()));
        if (current.size() == positions.size()) {
            return stored;
        }
        return stored.compose(done -> Future.failedFuture(new SluiceException(
                ErrorCode.NOT_OWNER, "Some of these queues have passed to another member, and were not committed.")));
    }

    /** Completes once the queues have passed on, which is after this member's last commit. */
    Future<?> leave() {
        if (!over) {
            over = true;
            streams.closeAll();
            onOver.run();
        }
        return session.progress().settled().andThen(done -> session.members().leave(group, this));
    }

    private void release(int queue, long token) {
        if (!over && tokens.remove(queue, token)) {
            streams.close(queue);
            session.progress().settled().onComplete(done -> session.members().release(group, topicId(), queue, token));
        }
    }

    private void end(SluiceException reason) {
        if (!over) {
            push(Call.ENDED, new Ended(request.subscription(), reason.code(), reason.getMessage()));
            leave();
        }
    }

    private void push(Call call, Body body) {
        session.connection().send(call.oneWay(body, session.connection().allocator()));
    }

    private void onOwnLoop(Runnable step) {
        session.context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
