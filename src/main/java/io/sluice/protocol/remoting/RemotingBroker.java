package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.client.Directory;
import io.sluice.broker.reply.Requester;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.DelayLevels;
import io.sluice.protocol.remoting.codec.DeliveryProperties;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.ReplyWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** RocketMQ's requests on one connection to a broker. */
public final class RemotingBroker implements Protocol {

    private final SendHandler sends;
    private final MemberHandler members;
    private final PullHandler pulls;
    private final OffsetHandler offsets;
    private final StartHandler starts;
    private final RunningInfos infos;
    private final LockHandler locks;
    private final PopHandler pops;
    private final AssignmentHandler assignments;
    private final QueryHandler queries;
    private final RetryHandler retries;
    private final TransactionHandler transactions;

    public RemotingBroker(Session session, EndQueries ends) {
        CommitGuard commits = new CommitGuard(
                new StaleOffsets(),
                new ResetOffsets(
                        session.progress(), session.members(), session.fetcher().nowMs()));
        MessageWriter.Host host = new MessageWriter.Host(
                session.brokerAddress(),
                new DeliveryProperties(session.options().cluster()));
        this.infos = new RunningInfos(session.connection(), session.fetcher());
        this.retries =
                new RetryHandler(session, new DelayLevels(session.options().delayLevels()), host);
        this.transactions = new TransactionHandler(session, host);
        Directory<Requester>.Entry requester =
                session.replies().attend(new ReplyWriter(session.replies().cluster(), session.brokerAddress())::write);
        this.sends = new SendHandler(session, retries, transactions, requester);
        this.members = new MemberHandler(session, transactions.groups(), requester, commits, infos);
        this.starts = new StartHandler(session, members, ends);
        this.offsets = new OffsetHandler(session, members, starts);
        this.pulls = new PullHandler(session, members, starts, offsets, host);
        this.locks = new LockHandler(session, members);
        this.pops = new PopHandler(session, members, starts, infos, host);
        this.assignments = new AssignmentHandler(session, members);
        this.queries = new QueryHandler(session, host);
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
            case RequestCode.QUERY_OFFSET -> starts.query(request);
            case RequestCode.COMMIT_OFFSET -> offsets.commit(request);
            case RequestCode.OFFSET_BY_TIME -> offsets.byTime(request);
            case RequestCode.MIN_OFFSET -> Future.succeededFuture(offsets.min(request));
            case RequestCode.MAX_OFFSET -> Future.succeededFuture(offsets.max(request));
            case RequestCode.EARLIEST_STORE_TIME -> offsets.earliestStoreTime(request);
            case RequestCode.CHECK_FILTER -> Future.succeededFuture(RemotingFilters.check(request));
            case RequestCode.HEARTBEAT -> members.heartbeat(request);
            case RequestCode.LEAVE -> members.leave(request);
            case RequestCode.LIST_MEMBERS -> members.list(request);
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
    public void onResponse(Frame response) {
        infos.onResponse(response);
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
