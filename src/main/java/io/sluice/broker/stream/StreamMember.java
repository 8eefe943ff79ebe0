package io.sluice.broker.stream;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.QueueCommit;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.StreamListener;
import io.sluice.broker.api.StreamService;
import io.sluice.broker.api.StreamSubscription;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.catalog.Group;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A streaming consumer as a member of its group. It passes what the coordinator decides to its listener. */
final class StreamMember implements Member.Assigned, StreamSubscription {
    private final StreamMembers client;
    private final StreamService.Request request;
    private final StartAt start;
    private final StreamListener listener;
    private final OwnedQueues owned;
    private final Streams streams;
    private SubscriptionConfig config;
    private boolean over;

    StreamMember(
            StreamMembers client, Group group, StreamService.Request request, StartAt start, StreamListener listener) {
        this.client = client;
        this.request = request;
        this.start = start;
        this.listener = listener;
        this.config = client.services().groups().terms(group, request.topicId());
        this.owned = client.services().queuesOf(group, this);
        this.streams = new Streams(
                client.services(),
                client.turns(),
                request,
                listener,
                config,
                failure -> end(SluiceException.from(failure)));
    }

    @Override
    public String id() {
        return request.member();
    }

    @Override
    public String name() {
        return request.name();
    }

    @Override
    public InetSocketAddress address() {
        return client.caller().address();
    }

    @Override
    public long topicId() {
        return request.topicId();
    }

    @Override
    public Filter filter() {
        return request.filter();
    }

    @Override
    public void onSteer(SubscriptionConfig next) {
        onOwnLoop(() -> {
            config = next;
            listener.onConfig(next.version(), next.group().mode(), next.settings(), next.pausedQueues());
            streams.configure(next);
        });
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            OwnedQueues.Held held = owned.take(queue, token, config);
            listener.onGrant(queue, token, held.offset());
            streams.open(held);
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            if (owned.find(queue, token) != null) {
                streams.close(queue);
                listener.onRevoke(queue, token);
                client.services().fetcher().after(Consumption.MAX_REVOKE_MS, () -> owned.release(queue, token));
            }
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(() -> end(reason));
    }

    @Override
    public void addCredit(int bytes) {
        streams.addCredit(bytes);
    }

    @Override
    public Future<?> commit(List<QueueCommit> commits) {
        List<QueueCommit> released = commits.stream()
                .filter(each -> each.release() && owned.find(each.queue(), each.token()) != null)
                .toList();
        Future<?> stored = owned.commit(commits);
        released.forEach(each -> streams.close(each.queue()));
        return stored;
    }

    @Override
    public Future<?> fail(int queue, long token, long offset, int failures, long retryAfterMs, String error) {
        return owned.fail(queue, token, offset, new RetryDecision(failures, retryAfterMs, error));
    }

    @Override
    public Future<MessageLeases> receive(int limit, long waitMs, long leaseMs) {
        client.services().members().checkActive(config.group(), this);
        ReceiveRequest receive =
                ReceiveRequest.over(address(), request.group(), topicId(), filter(), start, limit, leaseMs, null);
        return client.leases().receive(limit == 0 ? receive.waiting(waitMs) : receive, () -> !over);
    }

    @Override
    public Future<?> leave(String how) {
        return leave(how, null);
    }

    private void end(SluiceException reason) {
        if (!over) {
            leave("was ended: " + reason.getMessage(), reason);
        }
    }

    private Future<?> leave(String how, @Nullable SluiceException reason) {
        if (!over) {
            over = true;
            streams.closeAll();
            client.client().leave(request.group());
            listener.onEnded(reason);
        }
        return owned.leave(how);
    }

    private void onOwnLoop(Runnable step) {
        client.caller().context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
