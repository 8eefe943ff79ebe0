package io.sluice.broker.stream;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.StreamListener;
import io.sluice.broker.api.StreamSubscription;
import io.sluice.broker.delivery.AssignedMember;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.catalog.Group;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A streaming consumer as a member of its group. It passes what the coordinator decides to its listener. */
final class StreamMember extends AssignedMember implements StreamSubscription {
    private final StreamMembers client;
    private final StartAt start;
    private final long handlerWaitMs;
    private final StreamListener listener;
    private final Streams streams;
    private volatile boolean draining;

    StreamMember(
            StreamMembers client,
            Identity identity,
            Group group,
            StartAt start,
            long handlerWaitMs,
            StreamListener listener) {
        super(identity, group, client.services());
        this.client = client;
        this.start = start;
        this.handlerWaitMs = Math.min(handlerWaitMs, Consumption.MAX_HANDLER_WAIT_MS);
        this.listener = listener;
        this.streams = new Streams(this, client.services(), client.turns(), listener);
    }

    @Override
    public void addCredit(int bytes) {
        streams.addCredit(bytes);
    }

    @Override
    public Future<?> commit(List<QueueCommit> commits) {
        commits.stream()
                .filter(each -> each.release() && owned().find(each.queue(), each.token()) != null)
                .forEach(each -> streams.close(each.queue()));
        return owned().commit(commits);
    }

    @Override
    public Future<?> fail(int queue, long token, long offset, int failures, long retryAfterMs, String error) {
        return owned().fail(queue, token, offset, new RetryDecision(failures, retryAfterMs, error));
    }

    @Override
    public Future<MessageLeases> receive(int limit, long waitMs, long leaseMs) {
        Group group = config().group();
        client.services().members().checkActive(group, this);
        ReceiveRequest receive = ReceiveRequest.over(
                client.caller().address(), group.name(), topicId(), filter(), start, limit, leaseMs, null);
        return client.leases().receive(limit == 0 ? receive.waiting(waitMs) : receive, () -> !isOver());
    }

    @Override
    public void drain() {
        if (!draining) {
            draining = true;
            client.services().members().onDraining(config().group(), this);
        }
    }

    @Override
    public boolean isDraining() {
        return draining;
    }

    @Override
    protected void configure() {
        SubscriptionConfig next = config();
        listener.onConfig(next.version(), next.group().mode(), next.settings(), next.pausedQueues());
        streams.configure();
    }

    @Override
    protected void open(OwnedQueues.Held held) {
        listener.onGrant(held.number(), held.token(), held.offset());
        streams.open(held);
    }

    @Override
    protected void revoke(OwnedQueues.Held held) {
        streams.close(held.number());
        listener.onRevoke(held.number(), held.token());
    }

    @Override
    protected long handlerWaitMs() {
        return handlerWaitMs;
    }

    @Override
    protected void close(@Nullable SluiceException reason) {
        streams.closeAll();
        client.client().leave(config().group().name());
        listener.onEnded(reason);
    }
}
