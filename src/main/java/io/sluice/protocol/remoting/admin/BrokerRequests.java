package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.AdminRequests;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.function.Supplier;

/**
 * Gives each admin request to a broker to its handler.
 *
 * @param ops asked only once an admin request has come
 * @param version Sluice's
 */
public record BrokerRequests(
        Connection connection,
        CallerContext caller,
        BrokerSession session,
        OffsetService offsets,
        Supplier<Operations> ops,
        String version)
        implements AdminRequests {
    @Override
    public Future<Frame> handle(Frame request) {
        Header header = new Header(request.fields());
        Frame head = request.head();

        return connection.holdUntil(
                switch (RequestCode.of(request)) {
                    case PUT_TOPIC -> topics().put(header, head);
                    case DELETE_TOPIC_IN_BROKER -> topics().delete(header, head);
                    case TOPIC_CONFIG -> topics().config(header, head);
                    case ALL_TOPIC_CONFIGS -> topics().allConfigs(head);
                    case TOPIC_STATUS -> topics().status(header, head);
                    case PUT_GROUP -> groups().put(request);
                    case SET_CONSUME_MODE -> groups().setMode(request);
                    case DELETE_GROUP -> groups().delete(header, head);
                    case ALL_GROUP_CONFIGS -> groups().allConfigs(head);
                    case ALL_OFFSETS -> groups().allOffsets(head);
                    case GROUPS_OF_TOPIC -> groups().ofTopic(header, head);
                    case PROGRESS -> progress().show(header, head);
                    case RESET_OFFSETS -> progress().reset(header, head);
                    case CONSUMER_CONNECTIONS -> connections().consumers(header, head);
                    case PRODUCER_CONNECTIONS -> connections().producers(header, head);
                    case BROKER_STATUS -> status().show(head);
                    case RATES -> status().rates(header, head);
                    case GET_BROKER_CONFIG -> config().get(head, session.info().name());
                    case SET_BROKER_CONFIG -> config().set(request);
                    default -> throw Responses.unsupported(request, "broker");
                });
    }

    private TopicHandler topics() {
        return new TopicHandler(
                session.info().name(), caller, session.client(), session.topics(), session.browser(), ops);
    }

    private GroupHandler groups() {
        return new GroupHandler(
                caller, session.topics(), session.browser(), ops.get().groups());
    }

    private ProgressHandler progress() {
        return new ProgressHandler(
                session.info().name(),
                caller,
                session.browser(),
                offsets,
                ops.get().resets(),
                ops.get().stats());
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
                session.browser(),
                ops.get().brokers(),
                ops.get().stats(),
                version);
    }

    private ConfigHandler config() {
        return new ConfigHandler(connection, ops.get().config());
    }
}
