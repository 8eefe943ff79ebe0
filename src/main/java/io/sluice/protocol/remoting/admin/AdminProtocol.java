package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.OffsetService;
import io.sluice.catalog.RequestContext;
import io.sluice.model.SluiceException;
import io.sluice.ops.Operations;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the admin requests on a connection, one at a time, and leaves all others to the protocol below it. */
public final class AdminProtocol implements Protocol {
    static final String ACTOR = "mqadmin";

    /** One role's admin requests. */
    interface Requests {
        /** Null if it is not one of them. Otherwise as {@link Protocol#handle}. */
        @Nullable
        Future<Frame> handle(Frame request);
    }

    private final Connection connection;
    private final Requests requests;
    private final Protocol others;

    private AdminProtocol(Connection connection, Requests requests, Protocol others) {
        this.connection = connection;
        this.requests = requests;
        this.others = others;
    }

    /** {@code ops} is asked only once an admin request has come. {@code version} is Sluice's. */
    public static Protocol onBroker(
            Connection connection,
            CallerContext caller,
            BrokerSession session,
            OffsetService offsets,
            Supplier<Operations> ops,
            String version,
            Protocol others) {
        return new AdminProtocol(
                connection, new BrokerRequests(connection, caller, session, offsets, ops, version), others);
    }

    public static Protocol onStandby(Connection connection, Supplier<Operations> ops, String version, Protocol others) {
        return new AdminProtocol(connection, new StandbyRequests(connection, ops, version), others);
    }

    public static Protocol onNamesrv(Connection connection, Supplier<Operations> ops, Protocol others) {
        return new AdminProtocol(connection, new NamesrvRequests(connection, ops), others);
    }

    static RequestContext causedBy(Connection connection) {
        return RequestContext.now(
                RequestContext.actor(connection.user(), ACTOR),
                Client.addressOf(connection.remoteAddress()).toString());
    }

    @Override
    public Future<Frame> handle(Frame request) {
        Future<Frame> answer = requests.handle(request);
        return answer == null ? others.handle(request) : connection.holdUntil(answer);
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return others.refuse(request, failure);
    }

    @Override
    public void onResponse(Frame response) {
        others.onResponse(response);
    }

    @Override
    public void onWritable() {
        others.onWritable();
    }

    @Override
    public void onStopping() {
        others.onStopping();
    }

    @Override
    public void onClose() {
        others.onClose();
    }
}
