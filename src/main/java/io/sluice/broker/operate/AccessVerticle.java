package io.sluice.broker.operate;

import io.sluice.cluster.LiveBroker;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.Message;

/** Answers other nodes' {@link RemoteAccess}. What is in flight is bounded by the budgets of their HTTP APIs. */
public final class AccessVerticle extends VerticleBase {
    private final StorageProbe storage;
    private final LiveBroker broker;

    public AccessVerticle(StorageProbe storage, LiveBroker broker) {
        this.storage = storage;
        this.broker = broker;
    }

    @Override
    public Future<?> start() {
        BrokerAccess local = new LocalAccess(storage, context);
        return vertx.eventBus()
                .<Buffer>consumer(
                        BusJson.addressOf(broker),
                        message -> read(message)
                                .<Record>compose(request -> request.askOf(local).map(Record.class::cast))
                                .otherwise(BusJson.Refusal::of)
                                .onSuccess(answer -> BusJson.write(answer, context)
                                        .onSuccess(json -> message.reply(json, BusJson.typed(answer)))))
                .completion();
    }

    private Future<BrokerRequest> read(Message<Buffer> message) {
        String type = String.valueOf(message.headers().get(BusJson.TYPE));
        for (Class<?> known : BrokerRequest.class.getPermittedSubclasses()) {
            if (known.getSimpleName().equals(type)) {
                return BusJson.read(message.body(), known, context).map(BrokerRequest.class::cast);
            }
        }
        return Future.failedFuture(new SluiceException(
                ErrorCode.UNSUPPORTED,
                "The broker %s is of an older version, without %s.".formatted(broker.name(), Text.quote(type))));
    }
}
