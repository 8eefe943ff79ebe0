package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.RuntimeStats;
import io.sluice.ops.Operations;
import io.sluice.ops.settings.ConfigOps;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests of RocketMQ's tools that a replica answers itself, since they are about its node. */
public record RemotingStandby(
        String broker, Connection connection, Supplier<Operations> ops, String version, long startedAtMs) {
    private static final long ASK_MASTER_WITHIN_MS = 1000;
    private static final RuntimeStats.Log UNKNOWN_LOG = new RuntimeStats.Log(-1, -1, 0, 0);

    /** Null for a request that is the master's to answer. */
    public @Nullable Future<Frame> handle(Frame request) {
        return switch (RequestCode.of(request)) {
            case BROKER_STATUS -> connection.holdUntil(status(request.head()));
            case GET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).get(request, broker));
            case SET_BROKER_CONFIG ->
                connection.holdUntil(new ConfigHandler(connection, ops.get().config()).set(request, broker));
            default -> null;
        };
    }

    /** Tools ask every replica, and fail altogether if one does not answer. So it does even without its master. */
    private Future<Frame> status(Frame head) {
        ConfigOps config = ops.get().config();
        return ops.get()
                .brokers()
                .copyOn(broker, config.ownNode())
                .timeout(ASK_MASTER_WITHIN_MS, TimeUnit.MILLISECONDS)
                .otherwise(UNKNOWN_LOG)
                .compose(log -> config.nodes().diskSpace().map(disk -> RuntimeStats.ofStandby(startedAtMs, log, disk)))
                .map(stats -> Responses.json(head, StatusTable.of(stats, version)));
    }
}
