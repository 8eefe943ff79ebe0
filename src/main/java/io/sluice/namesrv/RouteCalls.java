package io.sluice.namesrv;

import io.sluice.cluster.RouteTable;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.wire.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.FindRoute;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;

/** The Sluice client's calls to a name server. */
record RouteCalls(RouteTable routes, RouteWatches watches, Connection connection, Context context) implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        Call call = Call.of(request);
        Future<? extends Body> answer = switch (call) {
            case FIND_ROUTE -> find(Call.read(request, FindRoute.class).topic());
            case PING -> Future.succeededFuture(Body.EMPTY);
            default ->
                throw ErrorCode.UNSUPPORTED.exception("This is a name server, which does not answer " + call + ".");
        };
        Frame head = request.head();
        return answer.map(body -> Call.success(head, body, connection.allocator()));
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.failure(request, failure);
    }

    @Override
    public void onClose() {
        watches.forget(new RouteWatches.Watcher(connection, context));
    }

    private Future<RouteAnswer> find(String topic) {
        watches.watch(new RouteWatches.Watcher(connection, context), Names.checkTopic(topic));
        return routes.requestedRoute(topic, context).map(RouteAnswer::new);
    }
}
