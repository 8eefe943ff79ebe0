package io.sluice.rocketmq;

import io.sluice.broker.Session;
import io.sluice.broker.client.Directory;
import io.sluice.broker.reply.Requester;
import io.sluice.model.SluiceException;
import io.sluice.rocketmq.codec.ReplyWriter;
import io.sluice.rocketmq.codec.RequestCode;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** RocketMQ's requests on one connection to a broker. */
public final class StockBroker implements Protocol {

    private final SendHandler sends;
    private final MemberHandler members;
    private final PullHandler pulls;
    private final OffsetHandler offsets;
    private final LockHandler locks;
    private final PopHandler pops;
    private final AssignmentHandler assignments;
    private final QueryHandler queries;
    private final RetryHandler retries;
    private final TransactionHandler transactions;

    public StockBroker(Session session) {
        StaleOffsets stale = new StaleOffsets();
        ResetOffsets resets = new ResetOffsets(session.progress(), session.members());

        this.retries = new RetryHandler(session.connection(), session.visitor(), session.groups(), session.failures());
        this.transactions = new TransactionHandler(session);
        Directory<Requester>.Entry requester =
                session.replies().attend(new ReplyWriter(session.replies().cluster(), session.brokerAddress())::write);
        this.sends = new SendHandler(session, retries, transactions, requester);
        this.members = new MemberHandler(session, transactions.groups(), requester);
        this.pulls = new PullHandler(session, members, stale, resets);
        this.offsets = new OffsetHandler(session, members, stale, resets);
        this.locks = new LockHandler(session, members);
        this.pops = new PopHandler(session, members);
        this.assignments = new AssignmentHandler(session, members);
        this.queries = new QueryHandler(session);
    }

    @Override
    public Future<Frame> handle(Frame request) {
        return switch (request.code()) {
            case RequestCode.SEND, RequestCode.SEND_BATCH, RequestCode.SEND_WITH_LONG_NAMES -> sends.send(request);
            case RequestCode.REPLY, RequestCode.REPLY_WITH_LONG_NAMES -> sends.reply(request);
            case RequestCode.RECALL -> sends.recall(request);
            case RequestCode.PULL, RequestCode.LITE_PULL -> pulls.pull(request);
            case RequestCode.FIND_BY_KEY -> queries.byKey(request);
            case RequestCode.FIND_BY_POSITION -> queries.byPosition(request);
            case RequestCode.QUERY_OFFSET -> offsets.query(request);
            case RequestCode.COMMIT_OFFSET -> offsets.commit(request);
            case RequestCode.OFFSET_BY_TIME -> offsets.byTime(request);
            case RequestCode.MIN_OFFSET -> Future.succeededFuture(offsets.min(request));
            case RequestCode.MAX_OFFSET -> Future.succeededFuture(offsets.max(request));
            case RequestCode.EARLIEST_STORE_TIME -> offsets.earliestStoreTime(request);
            case RequestCode.CHECK_FILTER -> Future.succeededFuture(StockFilters.check(request));
            case RequestCode.HEARTBEAT -> members.heartbeat(request);
            case RequestCode.LEAVE -> members.leave(request);
            case RequestCode.LIST_MEMBERS -> Future.succeededFuture(members.list(request));
            case RequestCode.SEND_BACK -> retries.sendBack(request);
            case RequestCode.END_TRANSACTION -> transactions.end(request);
            case RequestCode.QUERY_ASSIGNMENT -> Future.succeededFuture(assignments.query(request));
            case RequestCode.POP -> pops.pop(request);
            case RequestCode.ACK -> pops.acknowledge(request);
            case RequestCode.CHANGE_INVISIBLE_TIME -> pops.extend(request);
            case RequestCode.LOCK -> locks.lock(request);
            case RequestCode.UNLOCK -> locks.unlock(request);

            default -> throw Responses.unsupported(request, "broker");
        };
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Responses.refusal(request, failure);
    }

    @Override
    public void onStopping() {
        pulls.stop();
    }

    @Override
    public void onClose() {
        pulls.stop();
        members.close();
    }
}
