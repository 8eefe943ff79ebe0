package io.sluice.broker.send;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.catalog.access.Right;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.batch.Batch;
import org.jspecify.annotations.Nullable;

/** What a batch must get past. */
public interface Admission {
    /** For sends that the node which took them has let through. */
    Admission GRANTED = (topic, batch) -> {};

    /** Throws to refuse the batch. */
    void admit(String topic, Batch batch);

    /** Whether its messages must be of their topic's type. */
    default boolean isHeldToTypes() {
        return true;
    }

    /** Who the sender has proved to be, if it has. */
    default @Nullable String user() {
        return null;
    }

    /** Holds a client's sends to its rights and quotas. It slows the client down by not reading its next request. */
    static Admission of(CallerContext caller, Client client) {
        SecurityContext principal = caller.principal();
        return new Admission() {
            @Override
            public void admit(String topic, Batch batch) {
                if (principal.isGuarded()) {
                    principal.check(RequiredPermission.topic(Right.PUBLISH, topic));
                }
                long waitMs = principal.charge(topic, batch.count(), batch.sizeBytes());
                if (waitMs > 0) {
                    caller.hold();
                    caller.context().owner().setTimer(waitMs, over -> caller.resume());
                }
            }

            /** RocketMQ's brokers do not hold their remoting clients to a type either. */
            @Override
            public boolean isHeldToTypes() {
                return client.kind() != Client.Kind.ROCKETMQ;
            }

            @Override
            public @Nullable String user() {
                return principal.name();
            }
        };
    }
}
