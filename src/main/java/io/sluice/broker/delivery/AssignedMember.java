package io.sluice.broker.delivery;

import io.sluice.broker.group.Member;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.catalog.Group;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Consumption;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A member that the broker assigns queues to. It takes the coordinator's calls over to its own event loop, and keeps
 * the queues and the config. A delivery policy adds what is done with each queue.
 */
public abstract class AssignedMember implements Member.Assigned {
    /** The time that a member has to release a queue, after its handlers' time is over. */
    private static final long RELEASE_MARGIN_MS = 3_000;

    private static final long CHECK_REVOKED_EVERY_MS = 1_000;

    /** As in {@link Member.Assigned}. */
    public record Identity(String id, String name, @Nullable InetSocketAddress address, long topicId, Filter filter) {}

    private final Identity identity;
    private final ConsumerServices services;
    private final OwnedQueues owned;
    /** Other threads read it. */
    private final Map<QueueKey, Long> deliveredTo = new ConcurrentHashMap<>();

    private SubscriptionConfig config;
    private boolean over;

    protected AssignedMember(Identity identity, Group group, ConsumerServices services) {
        this.identity = identity;
        this.services = services;
        this.config = services.groups().config(group, identity.topicId());
        this.owned = new OwnedQueues(group, this, services.members(), services.offsets(), services.failures());
    }

    /** The {@link #config} has changed. */
    protected abstract void configure();

    protected abstract void open(OwnedQueues.Held queue);

    /** It is to stop reading the queue, and release it. If it has not in time, this is followed by {@link #drop}. */
    protected abstract void revoke(OwnedQueues.Held queue);

    /** It has left its group. {@code reason} is null unless the broker has ended it. */
    protected abstract void close(@Nullable SluiceException reason);

    /** How long it may wait for work in progress before it releases a queue. A reset does not wait for that. */
    protected long handlerWaitMs() {
        return 0;
    }

    protected void drop(OwnedQueues.Held queue) {
        owned.release(queue.number(), queue.token());
    }

    @Override
    public final String id() {
        return identity.id();
    }

    @Override
    public final String name() {
        return identity.name();
    }

    @Override
    public final @Nullable InetSocketAddress address() {
        return identity.address();
    }

    @Override
    public final long topicId() {
        return identity.topicId();
    }

    @Override
    public final Filter filter() {
        return identity.filter();
    }

    @Override
    public final void onConfig(SubscriptionConfig next) {
        onOwnLoop(() -> {
            config = next;
            configure();
        });
    }

    @Override
    public final void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            OwnedQueues.Held held = owned.take(queue, token, config);
            deliveredTo.remove(held.queue());
            open(held);
        });
    }

    @Override
    public final void onRevoke(int queue, long token) {
        withHeld(queue, token, held -> {
            revoke(held);
            dropLater(held, Consumption.MAX_REVOKE_MS, handlerWaitMs() + RELEASE_MARGIN_MS);
        });
    }

    @Override
    public final void onEnded(SluiceException reason) {
        onOwnLoop(() -> leave("was ended: " + reason.getMessage(), reason));
    }

    @Override
    public final long deliveredTo(QueueKey queue) {
        return deliveredTo.getOrDefault(queue, 0L);
    }

    public final void noteDelivered(OwnedQueues.Held held, long endOffset) {
        deliveredTo.put(held.queue(), endOffset);
    }

    public final SubscriptionConfig config() {
        return config;
    }

    public final OwnedQueues owned() {
        return owned;
    }

    public final boolean isOver() {
        return over;
    }

    /** As {@link OwnedQueues#leave}. What is not acknowledged will be delivered again. */
    public final Future<?> leave(String how) {
        return leave(how, null);
    }

    private Future<?> leave(String how, @Nullable SluiceException reason) {
        Future<?> left = owned.leave(how);
        if (!over) {
            over = true;
            close(reason);
        }
        return left;
    }

    private void dropLater(OwnedQueues.Held revoked, long checkAfterMs, long leftMs) {
        services.fetcher()
                .after(
                        checkAfterMs,
                        () -> withHeld(revoked.number(), revoked.token(), held -> {
                            QueueKey numbered = new QueueKey(topicId(), held.number());
                            if (leftMs <= checkAfterMs || services.members().isWithheld(config.group(), numbered)) {
                                drop(held);
                            } else {
                                dropLater(held, CHECK_REVOKED_EVERY_MS, leftMs - checkAfterMs);
                            }
                        }));
    }

    private void withHeld(int queue, long token, Consumer<OwnedQueues.Held> step) {
        onOwnLoop(() -> Optional.ofNullable(owned.find(queue, token)).ifPresent(step));
    }

    private void onOwnLoop(Runnable step) {
        services.context().runOnContext(turn -> {
            if (!over) {
                step.run();
            }
        });
    }
}
