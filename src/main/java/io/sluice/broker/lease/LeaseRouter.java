package io.sluice.broker.lease;

import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The way to a broker's lease managers from any thread. They are spread over event loops of their own by group and
 * topic, so one subscription's leases need no lock.
 */
public final class LeaseRouter {
    private static final long CHECK_EVERY_MS = 1000;

    private final AtomicInteger leased = new AtomicInteger();
    private volatile AtomicReferenceArray<@Nullable LeaseManagers> loops = new AtomicReferenceArray<>(1);

    /** Deploy them all, each on an event loop. */
    public List<Deployable> verticles(int count, Function<Context, ConsumerServices> services) {
        AtomicReferenceArray<@Nullable LeaseManagers> slots = new AtomicReferenceArray<>(count);
        loops = slots;
        return IntStream.range(0, count)
                .<Deployable>mapToObj(slot -> new VerticleBase() {
                    @Override
                    public Future<?> start() {
                        LeaseManagers started = new LeaseManagers(services.apply(context), leased, count);
                        vertx.setPeriodic(CHECK_EVERY_MS, tick -> started.onTick());
                        slots.set(slot, started);
                        return Future.succeededFuture();
                    }

                    @Override
                    public Future<?> stop() {
                        return Objects.requireNonNull(slots.getAndSet(slot, null))
                                .stop();
                    }
                })
                .toList();
    }

    /** Its futures complete on the caller's context. It has no flow control. */
    public LeaseService from(Context caller) {
        return new LeaseService() {
            @Override
            public Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted) {
                return ask(request.group(), request.topicId(), loop -> loop.receive(request), caller)
                        .map(leases -> {
                            if (leases.leases().isEmpty() || isWanted.getAsBoolean()) {
                                return leases;
                            }
                            giveBack(request, leases.leases());
                            return MessageLeases.NONE;
                        });
            }

            @Override
            public Future<Settlement.Result> settle(Settlement settlement) {
                return ask(settlement.group(), settlement.topicId(), loop -> loop.settle(settlement), caller);
            }
        };
    }

    void leave(String group, long topicId, String member, Context caller) {
        ask(group, topicId, loop -> loop.leave(group, topicId, member).mapEmpty(), caller);
    }

    private <T> Future<T> ask(String group, long topicId, Function<LeaseManagers, Future<T>> question, Context caller) {
        AtomicReferenceArray<@Nullable LeaseManagers> slots = loops;
        LeaseManagers loop = slots.get(Math.floorMod(group.hashCode() + topicId, slots.length()));
        if (loop == null) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.exception("The broker is starting or stopping."));
        }
        Promise<T> answer = Promise.promise();
        loop.context()
                .runOnContext(turn -> Future.succeededFuture(loop)
                        .compose(question)
                        .onComplete(result -> caller.runOnContext(back -> answer.handle(result))));
        return answer.future();
    }
}
