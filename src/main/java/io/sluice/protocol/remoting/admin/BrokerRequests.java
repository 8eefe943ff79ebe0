package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.model.ErrorCode;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.AdminRequests;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Gives each admin request to a broker to its handler.
 *
 * @param ops asked only once an admin request has come
 * @param version Sluice's
 * @param relays the room for requests that wait for a consumer
 */
public record BrokerRequests(
        Connection connection,
        CallerContext caller,
        BrokerSession session,
        OffsetService offsets,
        Supplier<Operations> ops,
        String version,
        Semaphore relays)
        implements AdminRequests {
    private static final int MAX_RELAYS = 64;

    public BrokerRequests(
            Connection connection,
            CallerContext caller,
            BrokerSession session,
            OffsetService offsets,
            Supplier<Operations> ops,
            String version) {
        this(connection, caller, session, offsets, ops, version, new Semaphore(MAX_RELAYS));
    }

    @Override
    public Future<Frame> handle(Frame request) {
        Header header = new Header(request.fields());
        Frame head = request.head();

        return switch (RequestCode.of(request)) {
            case RUNNING_INFO -> relay(() -> consumer().runningInfo(header, head));
            case CONSUME_DIRECTLY -> relay(() -> consumer().consumeDirectly(header, head));
            default -> connection.holdUntil(answer(request, header, head));
        };
    }

    /** These do not hold the connection: the consumer's answer may have to come over this very one. */
    private Future<Frame> relay(Supplier<Future<Frame>> step) {
        if (!relays.tryAcquire()) {
            throw ErrorCode.OVER_QUOTA.exception(
                    "A connection may have " + MAX_RELAYS + " requests waiting for consumers.");
        }
        return Future.succeededFuture().compose(now -> step.get()).andThen(done -> relays.release());
    }

    private Future<Frame> answer(Frame request, Header header, Frame head) {
        return switch (RequestCode.of(request)) {
            case PUT_TOPIC -> topics().put(header, head);
            case PUT_TOPICS -> topics().putAll(request);
            case DELETE_TOPIC_IN_BROKER -> topics().delete(header, head);
            case TOPIC_CONFIG -> topics().config(header, head);
            case ALL_TOPIC_CONFIGS -> topics().allConfigs(head);
            case TOPIC_STATUS -> topics().status(header, head);
            case SYSTEM_TOPICS_IN_BROKER -> topics().ofSystem(head);
            case QUEUE_ENTRIES -> topics().entries(header, head);
            case PUT_GROUP -> groups().put(request);
            case PUT_GROUPS -> groups().putAll(request);
            case GROUP_CONFIG -> groups().config(header, head);
            case SET_CONSUME_MODE -> groups().setMode(request);
            case DELETE_GROUP -> groups().delete(header, head);
            case ALL_GROUP_CONFIGS -> groups().allConfigs(head);
            case ALL_OFFSETS -> groups().allOffsets(head);
            case GROUPS_OF_TOPIC -> progress().groups(header, head);
            case TOPICS_OF_GROUP -> progress().topics(header, head);
            case ALL_PROGRESS -> progress().showAll(header, head);
            case PROGRESS -> progress().show(header, head);
            case RESET_OFFSETS -> progress().reset(header, head);
            case CONSUMER_CONNECTIONS -> connections().consumers(header, head);
            case PRODUCER_CONNECTIONS -> connections().producers(header, head);
            case ALL_PRODUCERS -> connections().allProducers(head, caller.context());
            case BROKER_STATUS -> status().show(head);
            case REPLICA_STATUS -> status().replicas(head);
            case DELETE_EXPIRED_LOG, DELETE_EXPIRED_QUEUES, DELETE_UNUSED_QUEUES -> status().deleteExpired(head);
            case RATES -> status().rates(header, head);
            case GET_BROKER_CONFIG -> config().get(head, session.info().name());
            case SET_BROKER_CONFIG -> config().set(request, session.info().name());
            case CREATE_USER -> users().create(header, request);
            case UPDATE_USER -> users().update(header, request);
            case DELETE_USER -> users().delete(header, head);
            case GET_USER -> users().get(header, head);
            case LIST_USERS -> users().list(header, head);
            case CREATE_ACL, UPDATE_ACL -> users().putAcl(header, request);
            case DELETE_ACL -> users().deleteAcl(header, head);
            case GET_ACL -> users().getAcl(header, head);
            case LIST_ACLS -> users().listAcls(header, head);
            default -> throw Responses.unsupported(request, "broker");
        };
    }

    private TopicHandler topics() {
        return new TopicHandler(
                session.info().name(), caller, session.client(), session.topics(), session.browser(), ops);
    }

    private GroupHandler groups() {
        return new GroupHandler(caller, session.browser(), ops.get().groups());
    }

    private ProgressHandler progress() {
        return new ProgressHandler(
                session.info().name(),
                caller,
                session.browser(),
                offsets,
                ops.get().resets());
    }

    private ClientListHandler connections() {
        return new ClientListHandler(
                session.info().name(), ops.get().clients(), ops.get().consumers());
    }

    private StatusHandler status() {
        return new StatusHandler(
                session.info().name(),
                caller,
                session.topics(),
                ops.get().brokers(),
                ops.get().stats(),
                version);
    }

    private ConfigHandler config() {
        return new ConfigHandler(connection, ops.get().config());
    }

    private ConsumerHandler consumer() {
        return new ConsumerHandler(
                session.info().name(),
                caller,
                session.browser(),
                ops.get().members(),
                ops.get().clients());
    }

    private UserHandler users() {
        return new UserHandler(caller, ops.get().access());
    }
}
