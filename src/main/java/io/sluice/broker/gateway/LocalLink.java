package io.sluice.broker.gateway;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.api.TransactionService;
import io.sluice.security.SecurityContext;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's session with the broker in this process. It may end before the client does, when the master changes. */
final class LocalLink implements OwnedLink {
    /** The client, until either it or the link closes. */
    private record Linked(CallerContext client, Future<Void> closed) implements CallerContext {
        @Override
        public Context context() {
            return client.context();
        }

        @Override
        public InetSocketAddress address() {
            return client.address();
        }

        @Override
        public SecurityContext principal() {
            return client.principal();
        }

        @Override
        public @Nullable String user() {
            return client.user();
        }

        @Override
        public void hold() {
            client.hold();
        }

        @Override
        public void resume() {
            client.resume();
        }

        @Override
        public boolean isWritable() {
            return true; // a client of a gateway asks for each message that it gets
        }

        @Override
        public boolean isOpen() {
            return !closed.isComplete();
        }
    }

    private final Promise<Void> closed = Promise.promise();
    private final CallerContext caller;
    private final BrokerSession session;
    private final NameRegistration checked;

    LocalLink(SessionFactory broker, CallerContext client, Consumer<TransactionService.Check> checker) {
        this.caller = new Linked(client, closed.future());
        this.session = broker.connect(caller, "");
        this.checked =
                session.transactions().register(check -> client.context().runOnContext(turn -> checker.accept(check)));
    }

    @Override
    public void describe(Gateway.Description client) {
        session.client().describe(client);
        checked.set(client.producerGroups());
    }

    @Override
    public Future<Appended> send(long topicId, int queue, long dueMs, Batch batch) {
        return session.publisher().send(topicId, queue, Sequence.NONE, dueMs, batch, caller.address());
    }

    @Override
    public Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        return session.transactions().prepare(topicId, queue, message);
    }

    @Override
    public Future<TransactionService.Outcome> decide(long id, String group, boolean commit) {
        return session.transactions().decide(id, group, commit);
    }

    @Override
    public Future<?> recall(long topicId, String messageId, long dueMs) {
        return session.publisher().recall(topicId, messageId, dueMs, caller.user());
    }

    @Override
    public Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted) {
        return session.leases().receive(request, isWanted);
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return session.leases().settle(settlement);
    }

    @Override
    public void close() {
        closed.tryComplete();
    }
}
