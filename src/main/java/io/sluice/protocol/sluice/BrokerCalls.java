package io.sluice.protocol.sluice;

import io.netty.buffer.ByteBuf;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Right;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.Body;
import io.sluice.wire.Settlement;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.CopyIn;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.Credit;
import io.sluice.wire.call.Decide;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.ReceiveCall;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.call.RegisterProducer;
import io.sluice.wire.call.Reply;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.call.ThreadDump;
import io.sluice.wire.call.Unsubscribe;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** The Sluice protocol on one connection to a broker. */
public final class BrokerCalls implements Protocol {
    private final Connection connection;
    private final CallerContext caller;
    private final BrokerSession session;
    private final ProducerCalls producer;
    private final ConsumerCalls consumer;
    private final ThreadDumps threads;

    public BrokerCalls(Connection connection, CallerContext caller, BrokerSession session) {
        this.connection = connection;
        this.caller = caller;
        this.session = session;
        this.threads = new ThreadDumps(connection, caller.context());
        this.producer = new ProducerCalls(connection, caller, session);
        this.consumer =
                new ConsumerCalls(connection, caller.context(), session.info().clock(), session.streams());
    }

    @Override
    public Future<Frame> handle(Frame request) {
        consumer.noteSignOfLife();
        session.client().noteRequest(Client.Kind.SLUICE, request.version(), request.language());
        String clientId = request.fields().find(Call.CLIENT_ID_FIELD);
        if (clientId != null) {
            session.client().identify(clientId);
            if (request.fields().find(Call.DUMPS_THREADS_FIELD) != null) {
                session.client().inspectWith(threads);
            }
        }
        Frame head = request.head();
        return answer(request)
                .map(result ->
                        Call.success(head, result instanceof Body body ? body : Body.EMPTY, connection.allocator()));
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.failure(request, failure);
    }

    @Override
    public void onWritable() {
        session.onWritable().run();
    }

    @Override
    public void onStopping() {
        session.stop().run();
    }

    @Override
    public void onClose() {
        consumer.close();
    }

    /** Each call, with the rights that it needs. A result that is no {@link Body} is answered with an empty one. */
    private Future<?> answer(Frame request) {
        Call call = Call.of(request);
        return switch (call) {
            // Each batch is checked by itself, as it is stored.
            case PRODUCE -> producer.produce(Call.read(request, Produce::read), request.body());
            case PREPARE -> producer.prepare(Call.read(request, Prepare.class), request.body());
            // Each outcome and each transaction check is authorized for the transaction's topic.
            case DECIDE -> producer.decide(Call.read(request, Decide.class));
            case REGISTER_PRODUCER -> producer.register(Call.read(request, RegisterProducer.class));
            case CREATE_TOPIC -> producer.create(read(request, CreateTopicRequest::read, this::toCreate));
            case RECALL ->
                producer.recall(read(
                        request,
                        RecordBody.reader(Recall.class),
                        recall -> List.of(RequiredPermission.topic(Right.PUBLISH, recall.topic()))));
            case REPLY ->
                session.replies()
                        .pass(read(request, RecordBody.reader(Reply.class), RequiredPermission.Rank.MEMBER)
                                .batch());
            case COPY_IN -> producer.copyIn(read(request, CopyIn::read, RequiredPermission.Rank.ADMIN), request.body());
            case SUBSCRIBE -> consumer.subscribe(read(request, Subscribe::read, this::toSubscribe));
            case SETTLE ->
                session.leases()
                        .settle(read(
                                request,
                                Settlement::read,
                                settlement -> List.of(RequiredPermission.group(Right.CONSUME, settlement.group()))));
            // These act on a subscription that the connection has.
            case CREDIT -> consumer.credit(Call.read(request, Credit.class));
            case COMMIT -> consumer.commit(Call.read(request, Commit.class));
            case FAIL -> consumer.fail(Call.read(request, Fail.class));
            case RECEIVE -> consumer.receive(Call.read(request, ReceiveCall.class));
            case DRAIN -> consumer.drain(Call.read(request, Unsubscribe.class));
            case UNSUBSCRIBE -> consumer.unsubscribe(Call.read(request, Unsubscribe.class));
            case THREADS -> {
                threads.onAnswer(Call.read(request, ThreadDump.class));
                yield Future.succeededFuture();
            }
            case PING -> Future.succeededFuture();
            case FIND_ROUTE, CHALLENGE, AUTHENTICATE -> throw notForABroker(call);
            case CONFIG, GRANT, REVOKE, DELIVER, ENDED, ROUTE_CHANGED, CHECK, REPLIED, DUMP_THREADS ->
                throw caller.principal().isGuarded()
                        ? RequiredPermission.withoutRule(call.name())
                        : notForABroker(call);
        };
    }

    private <T> T read(Frame request, Function<ByteBuf, T> reader, RequiredPermission need) {
        caller.principal().check(need);
        return Call.read(request, reader);
    }

    private <T> T read(Frame request, Function<ByteBuf, T> reader, Function<T, List<RequiredPermission>> needs) {
        T body = Call.read(request, reader);
        if (caller.principal().isGuarded()) {
            caller.principal().check(needs.apply(body));
        }
        return body;
    }

    private List<RequiredPermission> toCreate(CreateTopicRequest request) {
        return request.firstSend()
                ? RequiredPermission.toSend(caller.principal().catalog(), request.topic())
                : List.of(RequiredPermission.topic(Right.CREATE, request.topic()));
    }

    private List<RequiredPermission> toSubscribe(Subscribe request) {
        Catalog now = caller.principal().catalog();
        long id = request.topicId();
        Topic topic = GroupTopics.isDerived(id) ? GroupTopics.find(now, id) : now.findTopic(id);
        if (topic == null) {
            throw ErrorCode.NO_SUCH_TOPIC.exception("There is no topic with id " + id + ".");
        }
        return RequiredPermission.toConsume(request.group(), topic.name());
    }

    private static SluiceException notForABroker(Call call) {
        return ErrorCode.UNSUPPORTED.exception(
                "This is a broker, which does not answer " + call + ". Clients start at a name server's port.");
    }
}
