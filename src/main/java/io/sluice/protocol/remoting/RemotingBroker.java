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
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.ReplyWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.Settlement;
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
        this.client = new RemotingClient(connection, caller, session, host, endpoint.isVipChannel());
        PullConsumer consumer = session.pullConsumer().apply(client);
        HeartbeatSubscriptions subscriptions = new HeartbeatSubscriptions(consumer.members());
        ReplyService replies = session.replies();
        ReplyWriter replyWriter = new ReplyWriter(broker.cluster(), endpoint.address());
        NameRegistration requester = replies.register(reply -> connection.send(replyWriter.write(reply)));
        this.admin = admin.apply(consumer.offsets());
        this.retries = new RetryHandler(consumer.retries(), new DelayLevels(broker.delayLevels()), host);
        NameRegistration producing = session.transactions()
                .register(TransactionHandler.checker(connection, caller.context(), session.client(), host));
        this.transactions = new TransactionHandler(session.transactions(), producing);
        this.sends = new SendHandler(
                caller, broker, session.topics(), session.publisher(), replies, retries, transactions, requester);
        this.members = new MemberHandler(
                consumer.members(),
                subscriptions,
                session.client(),
                producing,
                clientId -> requester.add(replies.qualify(clientId)));
        this.offsets = new OffsetHandler(consumer.offsets(), session.browser());
        this.pulls = new PullHandler(consumer.pulls(), subscriptions, host, connection.allocator());
        this.pops = new PopHandler(
                caller, broker, session.topics(), session.leases(), consumer, subscriptions, client, host);
        this.acks = new AckHandler(session.topics(), session.leases());
        this.queries = new QueryHandler(session.browser(), host);
    }

    @Override
    public Future<Frame> handle(Frame request) {
        client.noteRequest(request);
        Header header = new Header(request.fields());
        Frame head = request.head();
        return switch (RequestCode.of(request)) {
            case SEND, SEND_BATCH, SEND_WITH_LONG_NAMES -> sends.send(request, head);
            case REPLY, REPLY_WITH_LONG_NAMES -> sends.reply(request);
            case RECALL -> sends.recall(header, head);
            case PULL, LITE_PULL -> pulls.pull(request);
            case FIND_BY_KEY -> queries.byKey(header, head);
            case FIND_BY_POSITION -> queries.byPosition(header, head);
            case QUERY_OFFSET -> offsets.query(header, head);
            case COMMIT_OFFSET -> offsets.commit(header, head);
            case OFFSET_BY_TIME -> offsets.byTime(header, head);
            case MIN_OFFSET -> Future.succeededFuture(offsets.min(header, head));
            case MAX_OFFSET -> Future.succeededFuture(offsets.max(header, head));
            case EARLIEST_STORE_TIME -> offsets.earliestStoreTime(header, head);
            case CHECK_FILTER -> Future.succeededFuture(RemotingFilters.check(request));
            case HEARTBEAT -> {
                members.client().inspectWith(client);
                yield members.heartbeat(request).andThen(done -> client.forgetAllBut(members.members()::isMember));
            }
            case LEAVE -> members.leave(header, head).andThen(done -> client.forgetAllBut(members.members()::isMember));
            case LIST_MEMBERS -> members.list(header, head);
            case SEND_BACK -> retries.sendBack(header, head);
            case END_TRANSACTION -> transactions.end(header, head);
            case QUERY_ASSIGNMENT -> Future.succeededFuture(members.assignment(request));
            case POP -> pops.pop(header, head);
            case ACK -> acks.settle(header, head, Settlement.Answer.ACK);
            case BATCH_ACK -> acks.acknowledgeBatch(request);
            case PEEK -> queries.peek(header, head);
            case POP_NOTIFICATION -> pops.notification(header, head);
            case CHANGE_INVISIBLE_TIME -> acks.extend(header, head);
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
