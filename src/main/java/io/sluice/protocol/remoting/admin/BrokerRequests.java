package io.sluice.protocol.remoting.admin;

import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.ops.Operations;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each admin request to a broker to its handler. */
record BrokerRequests(Session session, Supplier<Operations> ops, String version) implements AdminProtocol.Requests {
    @Override
    public @Nullable Future<Frame> handle(Frame request) {
        session.client().noteRequest(Client.Kind.ROCKETMQ, request);
        return switch (request.code()) {
            case AdminCode.PUT_TOPIC -> topics().put(request);
            case AdminCode.DELETE_TOPIC_IN_BROKER -> topics().delete(request);
            case AdminCode.TOPIC_CONFIG -> topics().config(request);
            case AdminCode.ALL_TOPIC_CONFIGS -> topics().allConfigs(request);
            case AdminCode.TOPIC_STATUS -> topics().status(request);
            case AdminCode.PUT_GROUP -> groups().put(request);
            case AdminCode.SET_CONSUME_MODE -> groups().setMode(request);
            case AdminCode.DELETE_GROUP -> groups().delete(request);
            case AdminCode.ALL_GROUP_CONFIGS -> groups().allConfigs(request);
            case AdminCode.ALL_OFFSETS -> groups().allOffsets(request);
            case AdminCode.GROUPS_OF_TOPIC -> groups().ofTopic(request);
            case AdminCode.PROGRESS -> progress().show(request);
            case AdminCode.RESET_OFFSETS -> progress().reset(request);
            case AdminCode.CONSUMER_CONNECTIONS -> connections().consumers(request);
            case AdminCode.PRODUCER_CONNECTIONS -> connections().producers(request);
            case AdminCode.BROKER_STATUS -> status().show(request);
            case AdminCode.RATES -> status().rates(request);
            case AdminCode.GET_BROKER_CONFIG -> config().get(request);
            case AdminCode.SET_BROKER_CONFIG -> config().set(request);
            default -> null;
        };
    }

    private TopicHandler topics() {
        return new TopicHandler(session, ops);
    }

    private GroupHandler groups() {
        return new GroupHandler(session, ops.get().groups());
    }

    private ProgressHandler progress() {
        return new ProgressHandler(
                session, ops.get().consumers(), ops.get().resets(), ops.get().figures());
    }

    private ConnectionHandler connections() {
        return new ConnectionHandler(
                session.topics().broker(), ops.get().clients(), ops.get().consumers());
    }

    private StatusHandler status() {
        return new StatusHandler(session, ops.get().brokers(), ops.get().figures(), version);
    }

    private ConfigHandler config() {
        return new ConfigHandler(session.connection(), ops.get().config());
    }
}
