package io.sluice.protocol.remoting;

import io.sluice.broker.api.BrokerInfo;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.api.PullConsumer;
import io.sluice.broker.api.ReplyService;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.DelayLevels;
import io.sluice.protocol.remoting.codec.DeliveryProperties;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.ReplyWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.function.Function;

/** RocketMQ's requests on one connection to a broker. */
public final class RemotingBroker implements Protocol {

    private final RemotingClient client;
    private final AdminRequests admin;
    private final SendHandler sends;
    private final MemberHandler members;
    private final PullHandler pulls;
    private final OffsetHandler offsets;
    private final PopHandler pops;
    private final AckHandler acks;
    private final QueryHandler queries;
    private final RetryHandler retries;
    private final TransactionHandler transactions;

    public RemotingBroker(
            Connection connection,
            CallerContext caller,
            BrokerSession session,
            RemotingEndpoint endpoint,
            Function<OffsetService, AdminRequests> admin) {
        BrokerInfo broker = session.info();
        MessageWriter.Host host = new MessageWriter.Host(endpoint.address(), new DeliveryProperties(broker.cluster()));
        this.client = new RemotingClient(
                connection, session.client(), caller.context().owner(), endpoint.isVipChannel());
        PullConsumer consumer = session.pullConsumer().apply(client);
        HeartbeatSubscriptions subscriptions = new HeartbeatSubscriptions(consumer.members());
        ReplyService replies = session.replies();
        ReplyWriter replyWriter = new ReplyWriter(broker.cluster(), endpoint.address());
        NameRegistration requester = replies.register(reply -> connection.send(replyWriter.write(reply)));
        this.admin = admin.apply(consumer.offsets());
        this.retries = new RetryHandler(consumer.retries(), new DelayLevels(broker.delayLevels()), host);
        this.transactions =
                new TransactionHandler(connection, caller.context(), session.transactions(), session.client(), host);
        this.sends = new SendHandler(
                caller, broker, session.topics(), session.publisher(), replies, retries, transactions, requester);
        this.members = new MemberHandler(
                consumer.members(),
                subscriptions,
                session.client(),
                transactions.groups(),
                clientId -> requester.add(replies.qualify(clientId)));
        this.offsets = new OffsetHandler(consumer.offsets(), session.browser());
        this.pulls = new PullHandler(consumer.pulls(), subscriptions, host, connection.allocator());
        this.pops = new PopHandler(caller, session, consumer, subscriptions, client, host);
        this.acks = new AckHandler(session.topics(), session.leases());
        this.queries = new QueryHandler(session.browser(), host);
    }

    @Override
    public Future<Frame> handle(Frame request) {
        client.noteRequest(request);
        return switch (RequestCode.of(request)) {
            case SEND, SEND_BATCH, SEND_WITH_LONG_NAMES -> sends.send(request);
            case REPLY, REPLY_WITH_LONG_NAMES -> sends.reply(request);
            case RECALL -> sends.recall(request);
            case PULL, LITE_PULL -> pulls.pull(request);
            case FIND_BY_KEY -> queries.byKey(request);
            case FIND_BY_POSITION -> queries.byPosition(request);
            case QUERY_OFFSET -> offsets.query(request);
            case COMMIT_OFFSET -> offsets.commit(request);
            case OFFSET_BY_TIME -> offsets.byTime(request);
            case MIN_OFFSET -> Future.succeededFuture(offsets.min(request));
            case MAX_OFFSET -> Future.succeededFuture(offsets.max(request));
            case EARLIEST_STORE_TIME -> offsets.earliestStoreTime(request);
            case CHECK_FILTER -> Future.succeededFuture(RemotingFilters.check(request));
            case HEARTBEAT -> members.heartbeat(request).andThen(done -> pops.forgetFormerMembers());
            case LEAVE -> members.leave(request).andThen(done -> pops.forgetFormerMembers());
            case LIST_MEMBERS -> members.list(request);
            case SEND_BACK -> retries.sendBack(request);
            case END_TRANSACTION -> transactions.end(request);
            case QUERY_ASSIGNMENT -> Future.succeededFuture(members.assignment(request));
            case POP -> pops.pop(request);
            case ACK -> acks.acknowledge(request);
            case BATCH_ACK -> acks.acknowledgeBatch(request);
            case PEEK -> queries.peek(request);
            case POP_NOTIFICATION -> pops.notification(request);
            case CHANGE_INVISIBLE_TIME -> acks.extend(request);
            case LOCK -> members.lock(request);
            case UNLOCK -> members.unlock(request);

            default -> admin.handle(request);
        };
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Responses.refusal(request, failure);
    }

    @Override
    public void onResponse(Frame response) {
        client.onResponse(response);
    }
}
