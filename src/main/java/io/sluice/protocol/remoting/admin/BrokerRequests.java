package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.AdminRequests;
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

        return connection.holdUntil(
                switch (RequestCode.of(request)) {
                    case PUT_TOPIC -> topics().put(request);
                    case DELETE_TOPIC_IN_BROKER -> topics().delete(request);
                    case TOPIC_CONFIG -> topics().config(request);
                    case ALL_TOPIC_CONFIGS -> topics().allConfigs(request);
                    case TOPIC_STATUS -> topics().status(request);
                    case PUT_GROUP -> groups().put(request);
                    case SET_CONSUME_MODE -> groups().setMode(request);
                    case DELETE_GROUP -> groups().delete(request);
                    case ALL_GROUP_CONFIGS -> groups().allConfigs(request);
                    case ALL_OFFSETS -> groups().allOffsets(request);
                    case GROUPS_OF_TOPIC -> groups().ofTopic(request);
                    case PROGRESS -> progress().show(request);
                    case RESET_OFFSETS -> progress().reset(request);
                    case CONSUMER_CONNECTIONS -> connections().consumers(request);
                    case PRODUCER_CONNECTIONS -> connections().producers(request);
                    case BROKER_STATUS -> status().show(request);
                    case RATES -> status().rates(request);
                    case GET_BROKER_CONFIG -> config().get(request);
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
