package io.sluice.namesrv;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.Frame;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** The Sluice client's calls to a name server. */
record RouteCalls(RouteTable routes, ByteBufAllocator allocator) implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        Call call = Call.of(request);
        Body answer = switch (call) {
            case FIND_ROUTE ->
                new RouteAnswer(routes.route(Call.read(request, FindRoute::read).topic()));
            case PING -> Body.EMPTY;
            default ->
                throw new SluiceException(
                        ErrorCode.UNSUPPORTED, "This is a name server, which does not answer " + call + ".");
        };
        return Future.succeededFuture(Call.success(request, answer, allocator));
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.failure(request, failure);
    }
}
