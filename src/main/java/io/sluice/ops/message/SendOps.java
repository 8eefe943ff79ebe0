package io.sluice.ops.message;

import io.netty.buffer.Unpooled;
import io.netty.util.NetUtil;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.operate.Due;
import io.sluice.broker.operate.Outgoing;
import io.sluice.broker.operate.Recalled;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.client.internal.produce.MessageIds;
import io.sluice.client.internal.produce.WritableQueues;
import io.sluice.client.internal.produce.WritableQueues.Place;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Address;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.MessageType;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.QueueName;
import io.sluice.ops.view.SendResults;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends messages as the Sluice client would: to the same queue for a key, creating the topic if need be. */
public final class SendOps {
    /**
     * A message whose attributes are not too large, and where it is to go.
     *
     * @param queue null lets the group or key choose, or else takes the queues in turn
     */
    public record Addressed(Message message, @Nullable QueueName queue) {
        private static final String ANY_ID = new MessageIds(new SecureRandom()).next();

        public Addressed {
            if (queue != null && message.priority() != null) {
                throw ErrorCode.INVALID_MESSAGE.exception(
                        "A priority chooses the queue, so a message cannot have both.");
            }
            // The builder refuses attributes that are too large, and copies no body until it builds.
            new BatchBuilder().add(Attributes.of(message, ANY_ID, 0), message.body());
        }
    }

    private final CatalogStore catalog;
    private final RouteTable routes;
    private final Brokers brokers;
    private final Context context;
    private final int maxMessageBytes;
    private final MessageIds ids = new MessageIds(new SecureRandom());
    private final QueuePicker picker = new QueuePicker();

    public SendOps(CatalogStore catalog, RouteTable routes, Brokers brokers, Context context, int maxMessageBytes) {
        this.catalog = catalog;
        this.routes = routes;
        this.brokers = brokers;
        this.context = context;
        this.maxMessageBytes = maxMessageBytes;
    }

    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** Fails only with a {@link SendFailure}. A message that would be refused creates no topic. */
    public Future<Receipt> send(Addressed one, RequestContext requestContext, InetSocketAddress from) {
        return start(List.of(one), requestContext, from).compose(sends -> sends.get(0));
    }

    /** They are for one topic, and keep their order in each queue. It fails only if that topic cannot be created. */
    public Future<SendResults> sendAll(List<Addressed> all, RequestContext requestContext, InetSocketAddress from) {
        return start(all, requestContext, from)
                .compose(sends -> Future.join(sends)
                        .transform(done -> Future.succeededFuture(new SendResults(
                                sends.stream().map(SendResults.Result::of).toList()))));
    }

    /** As {@link io.sluice.broker.recall.Recalls#recall}. */
    public Future<Recalled> recall(String topic, String broker, String messageId, long dueMs, @Nullable String user) {
        TopicRoute route = routes.route(topic);
        return brokers.call(
                new QueueName(broker, 0).brokerIn(route).broker(),
                BrokerCall.RECALL,
                new BrokerCall.RecallMessage(route.id(), messageId, dueMs, user));
    }

    private Future<List<Future<Receipt>>> start(
            List<Addressed> all, RequestContext requestContext, InetSocketAddress from) {
        Addressed first = all.get(0);
        Address sender = new Address(NetUtil.toAddressString(from.getAddress()), from.getPort());
        return Future.succeededFuture()
                .compose(begun -> createIfMissing(first.message(), first.queue(), requestContext))
                .compose(exists -> routes.openedRoute(first.message().topic(), route -> isOnline(all, route), context))
                .recover(refusal -> Future.failedFuture(SendFailure.notStored(SluiceException.from(refusal))))
                .map(route -> {
                    Map<Place, QueueRun> runs = new HashMap<>();
                    List<Future<Receipt>> sends = all.stream()
                            .map(each -> add(each, route, requestContext.timeMs(), runs))
                            .toList();
                    runs.forEach((place, run) -> run.storeIn((due, messages) -> brokers.store(
                            place.broker().broker(),
                            new BrokerCall.StoreMessages(place.topicId(), place.queue(), due, messages, sender))));
                    return sends;
                });
    }

    private boolean isOnline(List<Addressed> all, TopicRoute route) {
        return all.stream().noneMatch(one -> picker.isOffline(route, WritableQueues.keyOf(one.message()), one.queue()));
    }

    private Future<Receipt> add(Addressed one, TopicRoute route, long nowMs, Map<Place, QueueRun> runs) {
        Message message = one.message();
        Place place;
        try {
            place = picker.choose(route, WritableQueues.keyOf(message), one.queue())
                    .withPriority(message.priority());
        } catch (SluiceException refusal) {
            return Future.failedFuture(SendFailure.notStored(refusal));
        }
        Attributes attributes = Attributes.of(message, ids.next(), nowMs);
        return runs.computeIfAbsent(place, first -> new QueueRun())
                .add(new Outgoing(attributes, Unpooled.wrappedBuffer(message.body())), Due.of(message, nowMs))
                .map(stored -> new Receipt(
                                attributes.id(),
                                message.topic(),
                                place.broker().broker(),
                                place.queue(),
                                stored.offset())
                        .due(stored.dueMs()));
    }

    private Future<Catalog> createIfMissing(Message message, @Nullable QueueName queue, RequestContext requestContext) {
        Catalog now = catalog.current();
        if (now.findTopic(message.topic()) != null) {
            return Future.succeededFuture(now);
        }
        Batch.checkBodySize(message.body().length, maxMessageBytes);

        if (queue != null && now.policy().enabled()) {
            checkAgainstTemplate(message.topic(), queue);
        }
        return catalog.submit(
                new CreateOnFirstSend(
                        message.topic(), 0, false, MessageType.neededBy(message.properties()), requestContext),
                context);
    }

    private void checkAgainstTemplate(String topic, QueueName queue) {
        int count = queue.brokerIn(routes.route(Names.TEMPLATE)).queues().writeQueues();
        if (queue.queue() >= count) {
            throw ErrorCode.NO_SUCH_QUEUE.exception(
                    "Queue %s is out of range: the topic '%s' would be created with %s write queues, numbered from 0."
                            .formatted(queue.queue(), topic, count));
        }
    }
}
