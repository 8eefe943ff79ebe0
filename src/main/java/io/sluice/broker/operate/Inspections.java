package io.sluice.broker.operate;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.broker.BrokerState;
import io.sluice.broker.api.ConsumerInspector;
import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.DirectDelivery;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.LogBatches;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Function;

/** Passes an operator's requests to a connected consumer, and completes on {@code context}. */
record Inspections(BrokerState broker, Fetcher fetcher, Context context) {
    Future<ConsumerReport> report(BrokerCall.InspectConsumer request) {
        return ask(
                request.group(), request.clientId(), client -> client.report(request.group(), request.withThreads()));
    }

    Future<DirectDelivery> deliver(BrokerCall.DeliverDirectly request) {
        record Found(String topic, QueuedMessage message) {}
        return fetcher.readAt(request.position(), batch -> {
                    QueuedMessage message = LogBatches.messageAt(batch, request.position());
                    return new Found(
                            broker.topics().get(batch.queue().topicId()).name(),
                            message.withBody(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(message.body()))));
                })
                .compose(found -> ask(
                        request.group(),
                        request.clientId(),
                        client -> client.deliver(request.group(), found.topic(), found.message())));
    }

    private <T> Future<T> ask(String group, String clientId, Function<ConsumerInspector, Future<T>> question) {
        return context.executeBlocking(() -> broker.stats().clients().inspectorOf(group, clientId), false)
                .compose(client -> {
                    Promise<T> answer = Promise.promise();
                    client.context()
                            .runOnContext(turn -> Future.succeededFuture(client)
                                    .compose(question)
                                    .onComplete(result -> context.runOnContext(back -> answer.handle(result))));
                    return answer.future();
                });
    }
}
