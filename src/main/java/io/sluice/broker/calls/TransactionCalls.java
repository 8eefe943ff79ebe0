package io.sluice.broker.calls;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.broker.Session;
import io.sluice.broker.client.Directory;
import io.sluice.broker.transaction.TransactionProducer;
import io.sluice.broker.transaction.Transactions;
import io.sluice.model.Names;
import io.sluice.model.SendFailure;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Prepared;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Check;
import io.sluice.wire.call.Decide;
import io.sluice.wire.call.Decided;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;

/** The Sluice protocol's transactions on one connection. */
final class TransactionCalls {
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private final Session session;
    private final Directory<TransactionProducer>.Entry groups;

    TransactionCalls(Session session) {
        this.session = session;
        this.groups = session.transactions()
                .attend(session.connection(), session.visitor(), (topic, record, number) -> {
                    Prepared prepared = record.prepared();
                    Check check = new Check(prepared.id(), prepared.group(), topic, number, prepared.batch());
                    Frame question = Call.CHECK.oneWay(check, HEAP);
                    session.context().runOnContext(turn -> session.connection().send(question));
                });
    }

    void attend(List<String> names) {
        names.forEach(Names::checkGroup);
        groups.set(names);
        session.client().setProducerGroups(names);
    }

    /** The batch is written straight from the request's memory. */
    Future<Body> prepare(Prepare request, ByteBuf memory) {
        long dueMs = Produce.Item.resolve(request.dueMs(), session.fetcher().nowMs());
        Prepared prepared = new Prepared(request.id(), request.group(), 0, dueMs, request.batch());
        memory.retain();
        return Future.succeededFuture()
                .map(now -> session.topics().get(request.topicId()))
                .compose(
                        topic -> session.transactions()
                                .prepare(
                                        session.visitor(),
                                        topic,
                                        request.queue(),
                                        prepared,
                                        session.connection().remoteAddress()),
                        session.sender()::refuse)
                .andThen(done -> memory.release())
                .map(Produced.Result.stored(LogRecord.NO_OFFSET))
                .otherwise(failure -> Produced.Result.failed((SendFailure) failure))
                .map(result -> new Produced(List.of(result)));
    }

    Future<Body> decide(Decide request) {
        return session.transactions()
                .decide(session.visitor(), request.id(), request.group(), request.commit())
                .map(Transactions.Decision::outcome)
                .map(outcome -> new Decided(outcome.committed(), outcome.queue(), outcome.offset()));
    }
}
