package io.sluice.broker.lease;

import io.sluice.broker.BrokerState;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way to a broker's lenders from any thread. They have an event loop of their own, once this is deployed. */
public final class LeaseRouter {
    private static final long CHECK_EVERY_MS = 1000;

    private volatile @Nullable LeaseManagers lenders;

    public Deployable verticle(BrokerState broker) {
        return new VerticleBase() {
            @Override
            public Future<?> start() {
                LeaseManagers started = new LeaseManagers(broker, context);
                vertx.setPeriodic(CHECK_EVERY_MS, tick -> started.dismissIdle());
                lenders = started;
                return Future.succeededFuture();
            }

            @Override
            public Future<?> stop() {
                LeaseManagers stopping = Objects.requireNonNull(lenders);
                lenders = null;
                return stopping.stop();
            }
        };
    }

    /** This and the next complete on the caller's context. */
    public Future<MessageLeases> borrow(ReceiveRequest request, Context caller) {
        return ask(open -> open.borrow(request), caller);
    }

    public Future<Settlement.Result> settle(Settlement settlement, Context caller) {
        return ask(open -> open.settle(settlement), caller);
    }

    private <T> Future<T> ask(Function<LeaseManagers, Future<T>> question, Context caller) {
        LeaseManagers open = lenders;
        if (open == null) {
            return Future.failedFuture(
                    new SluiceException(ErrorCode.UNAVAILABLE, "The broker is starting or stopping."));
        }
        Promise<T> answer = Promise.promise();
        open.context()
                .runOnContext(turn -> Future.succeededFuture(open)
                        .compose(question)
                        .onComplete(result -> caller.runOnContext(back -> answer.handle(result))));
        return answer.future();
    }
}
