package io.sluice.broker.calls;

import io.netty.buffer.ByteBuf;
import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.client.Directory;
import io.sluice.broker.reply.Requester;
import io.sluice.broker.topic.FirstSendQueue;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.CopyIn;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Decide;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.Receive;
import io.sluice.wire.call.RegisterProducer;
import io.sluice.wire.call.Reply;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.call.Settlement;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.call.Unsubscribe;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** The Sluice protocol on one connection to a broker. */
public final class BrokerCalls implements Protocol {
    private final Session session;
    private final FirstSendQueue firstSends;
    private final Subscribers subscribers;
    private final TransactionCalls transactions;
    private final Directory<Requester>.Entry requester;

    public BrokerCalls(Session session) {
        this.session = session;
        this.firstSends = session.topics().firstSendsOf(session.connection());
        this.subscribers = new Subscribers(session);
        this.transactions = new TransactionCalls(session);
        this.requester = session.replies()
                .attend(reply -> Call.REPLIED.oneWay(
                        new Reply(reply.batch()), session.connection().allocator()));
    }

    @Override
    public Future<Frame> handle(Frame request) {
        subscribers.noteSignOfLife();
        session.client().noteRequest(Client.Kind.SLUICE, request);
        String clientId = request.fields().find(Call.CLIENT_ID_FIELD);
        if (clientId != null) {
            session.client().identify(clientId);
        }
        Frame head = request.head();
        return answer(request)
                .map(body -> Call.success(head, body, session.connection().allocator()));
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.failure(request, failure);
    }

    @Override
    public void onWritable() {
        session.turns().start();
    }

    @Override
    public void onStopping() {
        session.sender().stop();
        session.borrower().stop();
    }

    @Override
    public void onClose() {
        subscribers.close();
        session.borrower().stop();
    }

    private Future<Body> answer(Frame request) {
        Call call = Call.of(request);
        return switch (call) {
            case PRODUCE -> produce(Call.read(request, Produce::read), request.body());
            case CREATE_TOPIC -> create(Call.read(request, io.sluice.wire.call.CreateTopicRequest::read));
            case SUBSCRIBE -> empty(subscribers.subscribe(Call.read(request, Subscribe::read)));
            case CREDIT -> empty(subscribers.credit(Call.read(request, Credit::read)));
            case COMMIT -> empty(subscribers.commit(Call.read(request, Commit::read)));
            case FAIL -> empty(subscribers.fail(Call.read(request, Fail::read)));
            case UNSUBSCRIBE -> empty(subscribers.unsubscribe(Call.read(request, Unsubscribe::read)));
            case PREPARE -> transactions.prepare(Call.read(request, Prepare::read), request.body());
            case DECIDE -> transactions.decide(Call.read(request, Decide::read));
            case ATTEND -> attend(Call.read(request, RegisterProducer::read));
            case RECALL -> recall(Call.read(request, Recall::read));
            case REPLY ->
                empty(session.replies().pass(Call.read(request, Reply::read).batch()));
            case TAKE -> subscribers.take(Call.read(request, Receive::read));
            case SETTLE ->
                session.borrower().settle(Call.read(request, Settlement::read)).map(result -> result);
            case COPY_IN -> empty(copyIn(Call.read(request, CopyIn::read), request.body()));
            case PING -> Future.succeededFuture(Body.EMPTY);
            case FIND_ROUTE,
                    CHALLENGE,
                    AUTHENTICATE,
                    STEER,
                    GRANT,
                    REVOKE,
                    DELIVER,
                    ENDED,
                    ROUTE_CHANGED,
                    CHECK,
                    REPLIED ->
                throw new SluiceException(
                        ErrorCode.UNSUPPORTED,
                        "This is a broker, which does not answer " + call + ". Clients start at a name server's port.");
        };
    }

    /** The batches are written straight from the request's memory. */
    private Future<Body> produce(Produce request, ByteBuf memory) {
        memory.retain();
        List<Future<Produced.Result>> results = new ArrayList<>(request.items().size());
        for (Produce.Item item : request.items()) {
            results.add(send(item)
                    .map(Produced.Result::stored)
                    .otherwise(failure -> Produced.Result.failed((SendFailure) failure)));
        }
        return Future.join(results)
                .andThen(done -> memory.release())
                .map(done -> new Produced(results.stream().map(Future::result).toList()));
    }

    private Future<?> copyIn(CopyIn request, ByteBuf memory) {
        OpenTopic topic = session.topics().get(request.topicId());
        memory.retain();
        return session.sender()
                .copyIn(topic, request, session.connection().remoteAddress())
                .andThen(done -> memory.release());
    }

    private Future<Long> send(Produce.Item item) {
        try {
            OpenTopic topic = session.topics().get(item.topicId());
            return session.sender()
                    .send(
                            topic,
                            item.queue(),
                            item.sequence(),
                            Produce.Item.resolve(item.dueMs(), session.fetcher().nowMs()),
                            item.batch(),
                            session.connection().remoteAddress())
                    .map(append -> item.dueMs() < 0 ? append.receipt() : append.firstOffset());
        } catch (SluiceException refusal) {
            return session.sender().refuse(refusal);
        }
    }

    private Future<Body> create(io.sluice.wire.call.CreateTopicRequest request) {
        RequestContext cause = Session.causedBy(session.connection(), "client " + request.clientId());
        Integer queues = request.queues() == 0 ? null : request.queues();
        TopicEdit values = new TopicEdit(queues, queues, null, null);
        Future<?> created = request.firstSend()
                ? firstSends.create(new CreateOnFirstSend(request.topic(), request.queues(), false, cause))
                : session.connection()
                        .holdUntil(session.topics()
                                .apply(new CreateTopic(request.topic(), values, Placing.DEFAULT, true, cause)));
        return created.map(done -> new RouteAnswer(session.topics().route(request.topic())));
    }

    private Future<Body> recall(Recall request) {
        return empty(session.recalls()
                .recall(
                        session.topics().get(request.topic()),
                        request.messageId(),
                        request.dueMs(),
                        session.visitor().name()));
    }

    private Future<Body> attend(RegisterProducer request) {
        transactions.attend(request.groups());
        requester.set(request.replyTo().isEmpty() ? List.of() : List.of(RegisterProducer.addressOf(request.replyTo())));
        return Future.succeededFuture(Body.EMPTY);
    }

    private static Future<Body> empty(Future<?> done) {
        return done.map(Body.EMPTY);
    }
}
