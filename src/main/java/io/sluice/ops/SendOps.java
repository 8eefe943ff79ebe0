package io.sluice.ops;

import io.sluice.broker.operate.BrokerAccess;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.client.internal.produce.KeyHash;
import io.sluice.client.internal.produce.MessageIds;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Attributes;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.wire.Batch;
import io.sluice.wire.BatchBuilder;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends messages as the Sluice client would: to the same queue for a key, creating the topic if need be. */
public final class SendOps {
    private record Target(long topicId, BrokerRoute broker, int queue) {}

    private final CatalogKeeper catalog;
    private final RouteTable routes;
    private final Function<String, BrokerAccess> brokers;
    private final Context context;
    private final int maxMessageBytes;
    private final MessageIds ids = new MessageIds(new SecureRandom());
    private int turn;

    SendOps(
            CatalogKeeper catalog,
            RouteTable routes,
            Function<String, BrokerAccess> brokers,
            Context context,
            int maxMessageBytes) {
        this.catalog = catalog;
        this.routes = routes;
        this.brokers = brokers;
        this.context = context;
        this.maxMessageBytes = maxMessageBytes;
    }

    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /**
     * Fails only with a {@link SendFailure}. A message that would be refused creates no topic.
     *
     * @param queue null lets the key choose, or else takes the queues in turn
     */
    public Future<Receipt> send(Message message, @Nullable QueueName queue, Cause cause, InetSocketAddress from) {
        Attributes attributes = Attributes.of(message, ids.next(), cause.timeMs());
        return Future.succeededFuture()
                .compose(begun -> createIfMissing(message, attributes, queue, cause))
                .map(exists -> choose(routes.route(message.topic()), message.key(), queue))
                .recover(refusal -> Future.failedFuture(SendFailure.notStored(SluiceException.from(refusal))))
                .compose(target -> store(target, message, attributes, from));
    }

    private Future<Catalog> createIfMissing(
            Message message, Attributes attributes, @Nullable QueueName queue, Cause cause) {
        Catalog now = catalog.current();
        if (now.findTopic(message.topic()) != null) {
            return Future.succeededFuture(now);
        }
        Batch.checkBodySize(message.body().length, maxMessageBytes);
        // The builder refuses attributes that are too large, and copies no body until it builds.
        new BatchBuilder().add(attributes, message.body());
        if (queue != null && now.policy().enabled()) {
            checkAgainstTemplate(message.topic(), queue);
        }
        return catalog.submit(new CreateOnFirstSend(message.topic(), 0, false, cause), context);
    }

    private void checkAgainstTemplate(String topic, QueueName queue) {
        int count = queue.brokerIn(routes.route(Names.TEMPLATE)).queues().writeQueues();
        if (queue.queue() >= count) {
            throw new SluiceException(
                    ErrorCode.NO_SUCH_QUEUE,
                    "Queue %s is out of range: the topic '%s' would be created with %s write queues, numbered from 0."
                            .formatted(queue.queue(), topic, count));
        }
    }

    private Target choose(TopicRoute route, @Nullable String key, @Nullable QueueName named) {
        Target target =
                named != null ? new Target(route.id(), named.brokerIn(route), named.queue()) : spread(route, key);
        if (target.broker().master() == null) {
            throw new SluiceException(
                    ErrorCode.UNAVAILABLE, "The broker " + target.broker().broker() + " is offline.");
        }
        return target;
    }

    private Target spread(TopicRoute route, @Nullable String key) {
        int count = route.brokers().stream()
                .mapToInt(broker -> broker.queues().writable())
                .sum();
        if (count > 0) {
            int index = key != null ? KeyHash.queueOf(key, count) : Integer.remainderUnsigned(turn++, count);
            for (BrokerRoute broker : route.brokers()) {
                if (index < broker.queues().writable()) {
                    return new Target(route.id(), broker, index);
                }
                index -= broker.queues().writable();
            }
        }
        throw new SluiceException(
                ErrorCode.NOT_WRITABLE,
                "The topic '%s' may not be written to: its perm is neither 2 nor 6, or no broker of it is read-write."
                        .formatted(route.topic()));
    }

    private Future<Receipt> store(Target target, Message message, Attributes attributes, InetSocketAddress from) {
        String broker = target.broker().broker();
        return brokers.apply(broker)
                .store(
                        target.topicId(),
                        target.queue(),
                        message.dueMs(attributes.bornTimeMs()),
                        attributes,
                        message.body(),
                        from)
                .map(offset -> new Receipt(attributes.id(), message.topic(), broker, target.queue(), offset));
    }
}
